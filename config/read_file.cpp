#include "config/read_file.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "config/config.hpp"

namespace hairtrigger {

std::string readFile(const std::filesystem::path& path, size_t maxBytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > maxBytes) throw ConfigError(fmt::format("{}: longer than {} bytes", path.string(), maxBytes));
  }
  if (!file.eof()) throw ConfigError(fmt::format("{}: {}", path.string(), std::generic_category().message(errno)));
  return bytes;
}

}  // namespace hairtrigger

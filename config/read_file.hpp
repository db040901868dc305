#pragma once

#include <filesystem>
#include <string>

namespace hairtrigger {

/// The whole of a small file or pipe. Throws ConfigError if it cannot be read or is longer than `maxBytes`.
std::string readFile(const std::filesystem::path& path, size_t maxBytes);

}  // namespace hairtrigger

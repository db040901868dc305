#include "protocol/input.hpp"

#include <fmt/format.h>

#include "protocol/csv_input.hpp"
#include "protocol/patatrack.hpp"
#include "protocol/recording.hpp"

namespace hairtrigger {
namespace {

std::ifstream openFile(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), "cannot open " + path.string());
  if (!is_regular_file(path)) throw std::runtime_error(path.string() + " is not a regular file");
  return stream;
}

}  // namespace

Reader::Reader(const std::filesystem::path& path, DamageHandler onDamage)
    : path_(path), onDamage_(std::move(onDamage)), stream_(openFile(path)), size_(file_size(path)) {
  stream_.exceptions(std::ios::badbit);  // a failing disk must not look like the end of the file
}

double Reader::fractionRead() {
  return stream_.good() && size_ > 0 ? static_cast<double>(stream_.tellg()) / static_cast<double>(size_) : 1;
}

size_t Reader::read(void* to, size_t bytes) {
  return static_cast<size_t>(stream_.read(static_cast<char*>(to), static_cast<std::streamsize>(bytes)).gcount());
}

void Reader::reportDamage(std::string_view what) const { onDamage_(fmt::format("{}: {}", path_.string(), what)); }

std::optional<Record> Reader::checked(Buffer buffer, std::string_view which) const {
  Decoded decoded = decode(std::move(buffer));
  if (auto* message = std::get_if<Message>(&decoded)) return Record{std::move(*message)};
  reportDamage(fmt::format("{} is rejected as {}", which, std::get<Refusal>(decoded).text()));
  return std::nullopt;
}

std::unique_ptr<Reader> openInput(const std::filesystem::path& path, const DamageHandler& onDamage) {
  const auto file = is_directory(path) ? path / "raw.bin" : path;
  std::string start(kTellingBytes, '\0');
  start.resize(static_cast<size_t>(openFile(file).read(start.data(), std::ssize(start)).gcount()));

  if (start.empty()) throw std::runtime_error(file.string() + " is empty");
  if (looksLikeRecording(start)) return openRecording(file, onDamage);
  if (looksLikePatatrackRaw(start)) return openPatatrackRaw(file, onDamage);
  return openCsv(file, onDamage);
}

}  // namespace hairtrigger

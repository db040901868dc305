#include "tools/input_file.hpp"

#include <fmt/format.h>

#include "config/config.hpp"
#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

constexpr uint64_t kFaultsLogged = 20;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) {
  if (!exists(path)) throw ConfigError(path.string() + " does not exist");
  reader_ = openInput(path, [this](const std::string& damage) { report(damage); });
}

std::optional<Record> InputFile::nextEvent() {
  while (auto record = reader_->next()) {
    const Envelope& envelope = record->message.envelope;
    const auto reason = checkEvent(record->message, detector_.value_or(std::string(envelope.detector)));
    if (!reason) return record;
    const std::string file = reader_->path().string();
    if (reason == Rejection::notAnEvent) throw ConfigError(file + " holds results, not events; `dump` reads those");
    report(fmt::format("{}: event {} is rejected as {}: it is for '{}'", file, envelope.id.event, nameOf(*reason),
                       envelope.detector));
  }
  return std::nullopt;
}

void InputFile::requireDetector(const std::string& id) {
  if (!fitsDetector(reader_->detector(), id)) {
    throw ConfigError(fmt::format(
        "{} is for the detector '{}', but the detector in use is '{}'; give the conditions that it was made with as "
        "--pixel-conditions DIR, or none for the ideal detector",
        reader_->path().string(), reader_->detector(), id));
  }
  detector_ = id;
}

void InputFile::rewind() {
  rewound_ = true;
  reader_ = openInput(reader_->path(), [](const std::string&) {});
}

void InputFile::report(const std::string& damage) {
  if (!rewound_ && ++faults_ <= kFaultsLogged) logWarning(damage);
}

int InputFile::close() const {
  if (faults_ == 0) return 0;
  logError(fmt::format("{}: {} part(s) could not be used; the rest was", reader_->path().string(), faults_));
  return 1;
}

}  // namespace hairtrigger

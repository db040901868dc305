#include "tools/input_file.hpp"

#include <fmt/format.h>

#include "config/config.hpp"
#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

constexpr uint64_t kFaultsLogged = 20;
constexpr size_t kResultsRemembered = 65536;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) {
  if (!exists(path)) throw ConfigError(path.string() + " does not exist");
  if (is_directory(path) && !exists(path / "raw.bin")) {
    throw ConfigError(path.string() + " is a folder with no raw.bin; name a recording or a CSV file");
  }
  reader_ = openInput(path, [this](const std::string& damage) { report(damage); });
}

std::optional<Record> InputFile::nextEvent() {
  while (auto record = reader_->next()) {
    if (const auto* result = std::get_if<Result>(&record->message.body)) record = inputOf(*record, *result);
    if (!record || std::holds_alternative<SectionSummary>(record->message.body)) continue;
    gaveEvent_ = true;
    const Envelope& envelope = record->message.envelope;
    const auto refusal = checkEvent(record->message, detector_.value_or(std::string(envelope.detector)));
    if (!refusal) return record;
    report(fmt::format("{}: {} is rejected as {}", reader_->path().string(), nameOf(envelope.id), refusal->text()));
  }
  if (bareResults_ > 0 && !gaveEvent_) {
    throw ConfigError(reader_->path().string() + " holds results, not events; `dump` reads those");
  }
  return std::nullopt;
}

std::optional<Record> InputFile::inputOf(const Record& record, const Result& result) {
  if (!result.input) {
    if (!rewound_) ++bareResults_;
    return std::nullopt;
  }
  // An event that went to several streams counts once.
  const Envelope& envelope = record.message.envelope;
  if (recentTopics_.size() >= kResultsRemembered) recentTopics_.erase(recentTopics_.begin());
  if (recentTopics_.try_emplace(envelope.id, record.topic).first->second != record.topic) return std::nullopt;
  Decoded event = decode(encode(envelope, *result.input));
  if (auto* message = std::get_if<Message>(&event))
    return Record{.message = std::move(*message), .arrival = record.arrival};
  report(fmt::format("{}: the input of {} is rejected as {}", reader_->path().string(), nameOf(envelope.id),
                     std::get<Refusal>(event).text()));
  return std::nullopt;
}

void InputFile::requireDetector(const std::string& id) {
  if (!fitsDetector(reader_->detector(), id)) {
    throw ConfigError(fmt::format(
        "{} is for the detector '{}', but the detector in use is '{}'; give the conditions that it was made with as "
        "--pixel-conditions DIR, or its description as --config FILE, or neither for the ideal detector",
        reader_->path().string(), reader_->detector(), id));
  }
  detector_ = id;
}

void InputFile::rewind() {
  rewound_ = true;
  recentTopics_.clear();
  reader_ = openInput(reader_->path(), [](const std::string&) {});
}

void InputFile::report(const std::string& damage) {
  if (!rewound_ && ++faults_ <= kFaultsLogged) logWarning(damage);
}

int InputFile::close() const {
  if (bareResults_ > 0) {
    logInfo(fmt::format("{}: skipped {} results that do not hold their input", reader_->path().string(), bareResults_));
  }
  if (faults_ == 0) return 0;
  logError(fmt::format("{}: {} part(s) could not be used; the rest was", reader_->path().string(), faults_));
  return 1;
}

std::optional<Record> firstResult(const std::filesystem::path& path, std::string_view topic) {
  const auto reader = openInput(path, [](const std::string&) {});
  std::optional<Record> first;
  while (auto record = reader->next()) {
    if (std::holds_alternative<EventView>(record->message.body)) break;
    if (!std::holds_alternative<Result>(record->message.body)) continue;
    if (record->topic == (topic.empty() ? kResultTopic : topic)) return record;
    if (topic.empty() && !first) first = std::move(record);
  }
  return first;
}

}  // namespace hairtrigger

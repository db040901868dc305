// `missing`: the events that `replay` sent and that have no result.
#include <fmt/format.h>

#include "monitoring/log.hpp"
#include "tools/command.hpp"
#include "tools/new_recording.hpp"
#include "tools/playlist.hpp"
#include "tools/progress.hpp"
#include "tools/result_files.hpp"

namespace hairtrigger {
namespace {

/// Each result answers one event, so an event that was sent twice needs two.
class Answers {
 public:
  explicit Answers(std::vector<EventId> ids) : ids_(std::move(ids)), used_(ids_.size()) { std::ranges::sort(ids_); }

  bool take(const EventId& id) {
    const auto [first, last] = std::ranges::equal_range(ids_, id);
    const auto flags = used_.begin() + (first - ids_.begin()), end = flags + (last - first);
    const auto unused = std::partition_point(flags, end, std::identity());
    if (unused == end) return false;
    *unused = true;
    return true;
  }

  [[nodiscard]] size_t left() const { return std::count(used_.begin(), used_.end(), false); }

 private:
  std::vector<EventId> ids_;
  std::vector<bool> used_;
};

class Missing final : public Command {
 public:
  Options options() override {
    return {{"INPUT", &input_, "The events that were sent", Option::required},
            {"RESULTS", &results_, "The recordings of their results", Option::required},
            {"--count N", &count_, "The --count that `replay` was given", Option::positive},
            {"--output FILE", &output_, "A recording to write the missing events to, as they were sent"},
            {"--force", &force_, kForceHelp}};
  }

  int run() override {
    InputFile input(input_);
    checkDistinct({input->path()}, output_);
    checkDistinct(results_, output_);
    if (output_ == kStandardOutput) throw ConfigError("--output needs a file, since the list goes to the output");
    checkNewRecording(output_, force_);
    Playlist playlist(input, count_ > 0 ? Playlist::Mode::loop : Playlist::Mode::once);
    Answers answers(readResults());
    std::optional<NewRecording> writer;
    if (!output_.empty()) writer.emplace(output_, input->detector(), force_);

    fmt::print("run,lumi_section,event\n");
    Progress progress("missing");
    uint64_t sent = 0, missing = 0;
    while (const auto item = count_ == 0 || sent < count_ ? playlist.next() : std::nullopt) {
      count_ > 0 ? progress.updateOutOf(++sent, count_) : progress.update(++sent, playlist.fractionPlayed());
      if (answers.take(item->id)) continue;
      ++missing;
      fmt::print("{},{},{}\n", item->id.run, item->id.lumiSection, item->id.event);
      if (writer) writer->write(kEventTopic, item->message);
    }
    if (writer) writer->finish();
    if (const size_t left = answers.left(); left > 0) {
      logWarning(fmt::format("{} results are repeats, or of other events; is --count that of `replay`?", left));
    }
    logInfo(fmt::format("{} of {} events have no result", missing, sent));
    return std::max(status_, input.close());
  }

 private:
  std::vector<EventId> readResults() {
    std::vector<EventId> ids;
    for (const std::string& file : results_) {
      InputFile results(file);
      while (const auto record = results->next()) {
        refuseEvents(*record, file);
        if (isEventResult(record->topic, record->message)) ids.push_back(record->message.envelope.id);
      }
      status_ = std::max(status_, results.close());
    }
    return ids;
  }

  std::string input_, output_;
  std::vector<std::string> results_;
  uint64_t count_ = 0;
  bool force_ = false;
  int status_ = 0;
};

}  // namespace

std::unique_ptr<Command> missingCommand() { return std::make_unique<Missing>(); }

}  // namespace hairtrigger

// `dump`: a file's messages for a person to read, or its results as CSV files.
#include <fmt/format.h>

#include <utility>

#include "config/config.hpp"
#include "daemon/threads.hpp"
#include "monitoring/log.hpp"
#include "protocol/csv_writer.hpp"
#include "protocol/summary_csv.hpp"
#include "tools/command.hpp"
#include "tools/in_order.hpp"
#include "tools/input_file.hpp"
#include "tools/progress.hpp"
#include "tools/record_text.hpp"

namespace hairtrigger {
namespace {

constexpr uint64_t kResultsHeldPerThread = 4;

class Dump final : public Command {
 public:
  Options options() override {
    return {
        {"FILE", &file_, "A recording of events or results, or any other input", Option::required},
        {"--csv DIR", &csv_, "A folder for the same CSV files as `process` writes"},
        {"--topic NAME", &topic_, "Only this topic; --csv otherwise takes `result` or, if there is none, the first"},
        {"--count N", &count_, "Stop after this many messages", Option::positive}};
  }

  int run() override {
    InputFile input(file_);
    csv_.empty() ? show(input) : writeCsv(input);
    return input.close();
  }

 private:
  std::optional<Record> next(InputFile& input) {
    auto record = count_ == 0 || read_ < count_ ? input->next() : std::nullopt;
    if (record) ++read_;
    return record;
  }

  void show(InputFile& input) {
    fmt::print("{}: detector {}\n", file_, input->detector().empty() ? "not stated" : input->detector());
    uint64_t shown = 0;
    while (const auto record = next(input)) {
      if (!topic_.empty() && record->topic != topic_) continue;
      ++shown;
      fmt::print("{}\n", recordText(*record));
    }
    fmt::print("{} messages{}\n", read_, topic_.empty() ? "" : fmt::format(", {} under '{}'", shown, topic_));
  }

  /// Writes the summaries that it meets on the way.
  std::optional<Record> nextResult(InputFile& input) {
    while (auto record = next(input)) {
      if (std::holds_alternative<EventView>(record->message.body)) {
        throw ConfigError(file_ + " holds events, not results; `process` reconstructs those");
      }
      if (const auto* summary = std::get_if<SectionSummary>(&record->message.body)) {
        if (!summaries_) {
          std::filesystem::create_directories(csv_);
          summaries_.emplace(csv_);
        }
        summaries_->write(*summary);
      } else if (record->topic == topic_) {
        return record;
      }
    }
    return std::nullopt;
  }

  void writeCsv(InputFile& input) {
    if (const auto first = firstResult(file_, topic_)) {
      topic_ = first->topic;
    } else if (!topic_.empty() && topic_ != kSummaryTopic) {
      throw ConfigError(fmt::format("{} holds no results under the topic '{}'", file_, topic_));
    }
    auto ahead = nextResult(input);
    const bool decided = ahead && !std::get<Result>(ahead->message.body).decision.names.empty();
    const CsvLayout layout = decided ? CsvLayout::withMenu : CsvLayout::plain;
    CsvWriter writer(csv_, layout);
    Progress progress("dump");
    const size_t threads = allowedCores();
    InOrder<CsvRows> inOrder(kResultsHeldPerThread * threads, [&](const CsvRows& rows) { writer.write(rows); });
    std::mutex reading;
    uint64_t results = 0;
    const auto work = [&](size_t /*thread*/) {
      for (std::unique_lock lock(reading); ahead; lock.lock()) {
        const uint64_t index = results++;
        const Message message = std::exchange(ahead, std::nullopt)->message;
        ahead = nextResult(input);
        progress.update(read_, input->fractionRead());
        lock.unlock();
        inOrder.put(index, formatCsv(message.envelope, std::get<Result>(message.body), layout));
      }
    };
    runTasks(threads, work, [&] {
      inOrder.cancel();
      const std::scoped_lock lock(reading);
      ahead.reset();
    });
    writer.finish();
    if (summaries_) summaries_->finish();
    logInfo("wrote " + progress.summary(results));
  }

  std::optional<SummaryCsvWriter> summaries_;
  std::string file_, csv_, topic_;
  uint64_t count_ = 0, read_ = 0;
};

}  // namespace

std::unique_ptr<Command> dumpCommand() { return std::make_unique<Dump>(); }

}  // namespace hairtrigger

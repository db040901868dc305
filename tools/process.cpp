// `process`: a file through the engine, into CSV files or a recording.
#include <fmt/format.h>

#include "daemon/pipeline.hpp"
#include "monitoring/counter.hpp"
#include "protocol/csv_output.hpp"
#include "tools/config_options.hpp"
#include "tools/in_order.hpp"
#include "tools/new_recording.hpp"
#include "tools/progress.hpp"
#include "tools/reconstruction.hpp"

namespace hairtrigger {
namespace {

constexpr uint64_t kResultsHeld = 256;

struct Outputs {
  std::optional<CsvWriter> csv;
  std::optional<RecordingWriter> recording;
  bool recordHits = false;
  std::string detector;
  uint64_t configuration = 0;
};

/// The lanes take turns to read and to write, and format their own results.
class FileTraffic final : public Traffic {
 public:
  FileTraffic(InputFile& input, Outputs outputs) : input_(&input), outputs_(std::move(outputs)) {}

  void pull(size_t /*lane*/, std::vector<Job>& jobs, size_t most, bool /*wait*/) override {
    const std::scoped_lock lock(reading_);
    for (; most > 0 && !cancelled_; --most) {
      auto record = input_->nextEvent();
      if (!record) break;
      jobs.push_back({.message = std::move(record->message), .index = read_++});
    }
    progress_.update(read_, (*input_)->fractionRead());
  }

  void deliver(size_t /*lane*/, const Job& job, const ResultView& result) override {
    if (result.summary.flags != 0) flagged_.add();
    Envelope envelope = job.message.envelope;
    envelope.detector = outputs_.detector;
    Formatted formatted;
    if (outputs_.csv) formatted.rows = formatCsv(envelope, result);
    if (outputs_.recording) {
      Result recorded{outputs_.configuration, result};
      if (!outputs_.recordHits) {
        recorded.view.hits = {};
        recorded.view.ecal.hits = {};
      }
      formatted.message = encode(envelope, recorded);
    }
    inOrder_.put(job.index, std::move(formatted));
  }

  void cancel() override {
    cancelled_ = true;
    inOrder_.cancel();
  }

  void finish() {
    if (outputs_.csv) outputs_.csv->finish();
    logInfo(fmt::format("processed {}, {} of them flagged", progress_.summary(read_), flagged_.value()));
  }

 private:
  struct Formatted {
    CsvRows rows;
    Buffer message;
  };

  void write(const Formatted& formatted) {
    if (outputs_.csv) outputs_.csv->write(formatted.rows);
    if (outputs_.recording) outputs_.recording->write(kResultTopic, formatted.message);
  }

  Counter flagged_;
  InputFile* input_;
  Outputs outputs_;
  std::mutex reading_;
  uint64_t read_ = 0;
  std::atomic<bool> cancelled_ = false;
  InOrder<Formatted> inOrder_{kResultsHeld, [this](const Formatted& formatted) { write(formatted); }};
  Progress progress_{"process"};
};

class Process final : public Command {
 public:
  Options options() override {
    return config_.after(
        {{"INPUT", &input_, kInputHelp, Option::required},
         {"--csv", &csv_, "A folder for CSV files of events, hits, tracks, vertices and ECAL clusters"},
         {"--output", &output_, "A file for a recording of the results"},
         {"--force", &force_, kForceHelp}});
  }

  int run() override {
    if (csv_.empty() && output_.empty()) throw ConfigError("give --csv DIR, --output FILE or both");
    Config config = config_.load();
    InputFile input(input_);
    refuseToOverwrite(input->path());
    const Detector detector = detectorFor(input, config);

    Outputs outputs;
    outputs.recordHits = config.engine.keepHits;
    outputs.detector = detector.pixel.id;
    outputs.configuration = configurationId(config, detector);
    config.engine.keepHits = config.engine.keepHits || !csv_.empty();
    const auto engine = startEngine(config, detector);
    if (!output_.empty()) outputs.recording = newRecording(output_, detector.pixel.id, force_);
    if (!csv_.empty()) outputs.csv.emplace(csv_);

    FileTraffic traffic(input, std::move(outputs));
    runPipeline(*engine, traffic);
    traffic.finish();
    return input.close();
  }

 private:
  void refuseToOverwrite(const std::filesystem::path& input) const {
    const auto check = [&](const std::filesystem::path& output) {
      if (exists(output) && equivalent(input, output)) throw ConfigError(output.string() + " is also the input");
    };
    check(output_);
    if (csv_.empty()) return;
    for (const std::string_view file : kCsvFiles) check(std::filesystem::path(csv_) / file);
  }

  ConfigOptions config_;
  std::string input_, csv_, output_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> processCommand() { return std::make_unique<Process>(); }

}  // namespace hairtrigger

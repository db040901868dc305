// `process`: a file through the engine, into CSV files or a recording.
#include <fmt/format.h>

#include <charconv>

#include "daemon/deciders.hpp"
#include "monitoring/counter.hpp"
#include "protocol/csv_writer.hpp"
#include "tools/config_options.hpp"
#include "tools/file_traffic.hpp"
#include "tools/in_order.hpp"
#include "tools/new_recording.hpp"
#include "tools/reconstruction.hpp"
#include "tools/section_beam_spots.hpp"

namespace hairtrigger {
namespace {

constexpr uint64_t kResultsHeld = 256;

struct Outputs {
  std::optional<CsvWriter> csv;
  std::optional<NewRecording> recording;
  CsvLayout layout = CsvLayout::plain;
  trigger::Content recorded;
  std::string detector;
  uint64_t configuration = 0, reconstruction = 0;
};

/// The lanes format their own results, and take turns to write.
class Writing final : public FileTraffic {
 public:
  Writing(InputFile& input, Outputs outputs, const Config& config, size_t lanes)
      : FileTraffic(input, "process"),
        outputs_(std::move(outputs)),
        deciders_(config, lanes),
        column_(config.menu.column) {}

  void deliver(size_t lane, const Job& job, const ResultView& view) override {
    Envelope envelope = job.message.envelope;
    envelope.detector = outputs_.detector;
    Result result = deciders_.decide(lane, envelope, view, column_);
    result.configuration = outputs_.configuration;
    result.reconstruction = outputs_.reconstruction;
    if (view.summary.flags != 0) flagged_.add();
    if (result.decision.any()) accepted_.add();
    beamSpots_.add(envelope.id, view);
    Formatted formatted;
    if (outputs_.csv) formatted.rows = formatCsv(envelope, result, outputs_.layout);
    if (outputs_.recording) formatted.message = encode(envelope, withContent(result, outputs_.recorded, {}));
    inOrder_.put(job.index, std::move(formatted));
  }

  void cancel() override {
    FileTraffic::cancel();
    inOrder_.cancel();
  }

  void finish() {
    if (outputs_.csv) outputs_.csv->finish();
    if (outputs_.recording) outputs_.recording->finish();
    const std::string accepted = fmt::format(" and {} accepted", accepted_.value());
    logInfo(fmt::format("processed {}, {} of them flagged{}", summary(), flagged_.value(),
                        outputs_.layout == CsvLayout::withMenu ? accepted : ""));
    beamSpots_.finish();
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

  Counter flagged_, accepted_;
  Outputs outputs_;
  Deciders deciders_;
  uint32_t column_;
  SectionBeamSpots beamSpots_;
  InOrder<Formatted> inOrder_{kResultsHeld, [this](const Formatted& formatted) { write(formatted); }};
};

class Process final : public Command {
 public:
  Options options() override {
    return config_.after(
        {{"INPUT", &input_, kInputHelp, Option::required},
         {"--csv DIR", &csv_, "A folder for CSV files of events, their objects and their decisions"},
         {"--output FILE", &output_, "A file for a recording of the results"},
         {"--shard I/N", &shard_, "Of every N events in the file, only the one at I, which counts from 0"},
         {"--force", &force_, kForceHelp}});
  }

  int run() override {
    if (csv_.empty() && output_.empty()) throw ConfigError("give --csv DIR, --output FILE or both");
    Config config = config_.load();
    InputFile input(input_);
    refuseToOverwrite(input->path());
    if (!shard_.empty()) takeShard(input);
    const Detector detector = detectorFor(input, config);

    Outputs outputs;
    outputs.layout = config.menu.paths.empty() ? CsvLayout::plain : CsvLayout::withMenu;
    outputs.recorded = contentOf(config.resultContent);
    outputs.recorded.hits = outputs.recorded.hits && config.engine.keepHits;
    outputs.detector = detector.pixel.id;
    outputs.reconstruction = reconstructionId(config, detector);
    outputs.configuration = configurationId(config, outputs.reconstruction);
    config.engine.keepHits = config.engine.keepHits || !csv_.empty();
    const auto engine = startEngine(config, detector);
    if (!output_.empty()) outputs.recording.emplace(output_, detector.pixel.id, force_);
    if (!csv_.empty()) outputs.csv.emplace(csv_, outputs.layout);

    Writing traffic(input, std::move(outputs), config, engine->streams().size());
    runPipeline(*engine, traffic);
    traffic.finish();
    return input.close();
  }

 private:
  void takeShard(InputFile& input) const {
    uint64_t index = 0, count = 0;
    const char* end = shard_.data() + shard_.size();
    const auto [slash, error] = std::from_chars(shard_.data(), end, index);
    if (error != std::errc{} || *slash != '/' || std::from_chars(slash + 1, end, count).ptr != end || index >= count) {
      throw ConfigError("--shard: expected I/N with I from 0 to N - 1, such as 0/4, got '" + shard_ + "'");
    }
    input->takeShard(index, count);
  }

  void refuseToOverwrite(const std::filesystem::path& input) const {
    const auto check = [&](const std::filesystem::path& output) {
      if (exists(output) && equivalent(input, output)) throw ConfigError(output.string() + " is also the input");
    };
    check(output_);
    if (csv_.empty()) return;
    for (const std::string_view file : kCsvFiles) check(std::filesystem::path(csv_) / file);
  }

  ConfigOptions config_;
  std::string input_, csv_, output_, shard_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> processCommand() { return std::make_unique<Process>(); }

}  // namespace hairtrigger

// `rates`: what a menu would accept of a file's events.
#include <fmt/format.h>

#include "daemon/deciders.hpp"
#include "tools/config_options.hpp"
#include "tools/file_traffic.hpp"
#include "tools/rate_report.hpp"
#include "tools/reconstruction.hpp"

namespace hairtrigger {
namespace {

using trigger::Kind;

/// Decides on results, and counts. Each lane calls from its own thread.
class Tally {
 public:
  Tally(const Config& config, RateScan* scan, size_t lanes)
      : column_(config.menu.column), scan_(scan), deciders_(config, lanes) {
    while (scan != nullptr && ladders_.size() < lanes) ladders_.emplace_back(scan->ladder(), config.physics);
  }

  void add(size_t lane, const Envelope& envelope, const ResultView& view) {
    const auto passed = deciders_.decide(lane, envelope, view, column_).decision.passedBits;
    const size_t steps = scan_ != nullptr ? ladders_[lane].countSteps(envelope.l1Bits, view) : 0;
    const std::scoped_lock lock(mutex_);
    ++counts[{passed.begin(), passed.end()}];
    if (view.summary.flags != 0) ++flagged;
    if (scan_ != nullptr) scan_->add(steps);
  }

  PassCounts counts;
  uint64_t flagged = 0;

 private:
  uint32_t column_;
  RateScan* scan_;
  Deciders deciders_;
  std::vector<trigger::Trigger> ladders_;
  std::mutex mutex_;
};

class TallyTraffic final : public FileTraffic {
 public:
  TallyTraffic(InputFile& input, Tally& tally) : FileTraffic(input, "rates"), tally_(&tally) {}

  void deliver(size_t lane, const Job& job, const ResultView& view) override {
    tally_->add(lane, job.message.envelope, view);
  }

 private:
  Tally* tally_;
};

/// The reconstructed objects that a menu's decisions follow from.
trigger::Kinds sourcesOf(const trigger::Menu& menu) {
  trigger::Kinds kinds = bit(Kind::tracks) | bit(Kind::vertices);
  for (const trigger::Path& path : menu.paths) {
    for (const trigger::Requirement& requirement : path.requirements) {
      for (const trigger::Selection& leg : requirement.legs) {
        if (leg.kind == Kind::clusters || leg.kind == Kind::electrons || leg.kind == Kind::photons)
          kinds |= bit(Kind::clusters);
      }
    }
  }
  return kinds;
}

class Rates final : public Command {
 public:
  Options options() override {
    return config_.after(
        {{"INPUT", &input_, "A recording of events or of results, or any other input", Option::required},
         {"--input-rate HZ", &inputHz_, "The rate in Hz that the file's events stand for", Option::positive},
         {"--scan PATH.KEY", &scanned_, "A threshold, such as TrackHT.min_ht, to set so that the path meets --target"},
         {"--target HZ", &targetHz_, "The highest rate in Hz for the scanned path", Option::positive},
         {"--json", &json_, "Print JSON"}});
  }

  int run() override {
    if (scanned_.empty() != (targetHz_ == 0)) throw ConfigError("--scan and --target go together");
    Config config = config_.load();
    if (config.menu.paths.empty()) throw ConfigError("there is no menu; give one with --config FILE");
    const auto scan = scanned_.empty() ? nullptr : std::make_unique<RateScan>(config.menu, scanned_);
    InputFile input(input_);
    const auto first = firstResult(input_);
    const auto tally = first && !std::get<Result>(first->message.body).input
                           ? decideAgain(input, first->topic, config, scan.get())
                           : reconstruct(input, config, scan.get());
    if (tally->counts.empty()) throw std::runtime_error(input_ + " holds no events");
    const RateReport report{{config, tally->counts, inputHz_}, tally->flagged, scan.get(), targetHz_};
    fmt::print("{}", json_ ? jsonReport(report) : textReport(report));
    return input.close();
  }

 private:
  static std::unique_ptr<Tally> reconstruct(InputFile& input, Config& config, RateScan* scan) {
    const Detector detector = detectorFor(input, config);
    const auto engine = startEngine(config, detector);
    auto tally = std::make_unique<Tally>(config, scan, engine->streams().size());
    TallyTraffic traffic(input, *tally);
    runPipeline(*engine, traffic);
    return tally;
  }

  std::unique_ptr<Tally> decideAgain(InputFile& input, const std::string& topic, const Config& config,
                                     RateScan* scan) const {
    auto tally = std::make_unique<Tally>(config, scan, 1);
    const trigger::Kinds needed = sourcesOf(config.menu);
    const uint64_t asked = reconstructionId(config, loadDetector(config));
    const bool mustMatch = asked != reconstructionId({}, loadDetector({}));
    Progress progress("rates");
    for (uint64_t read = 0; const auto record = input->next(); progress.update(++read, input->fractionRead())) {
      const auto* result = std::get_if<Result>(&record->message.body);
      if (result == nullptr || record->topic != topic) continue;
      if (const trigger::Kinds missing = result->omitted & needed; missing != 0) {
        throw ConfigError(fmt::format("{} holds results without their {}, which the menu needs", input_,
                                      trigger::kKindNames.at(std::countr_zero(missing))));
      }
      // Results that do not say what made them can vouch only for the whole configuration.
      if (mustMatch && result->reconstruction != asked && result->configuration != asked &&
          result->configuration != configurationId(config, asked)) {
        throw ConfigError(input_ +
                          " holds results, which are not reconstructed again, and they are not known to be of "
                          "these settings and conditions. Give the events, or only the menu");
      }
      tally->add(0, record->message.envelope, result->view);
    }
    return tally;
  }

  ConfigOptions config_;
  std::string input_, scanned_;
  double inputHz_ = 100'000, targetHz_ = 0;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> ratesCommand() { return std::make_unique<Rates>(); }

}  // namespace hairtrigger

#include "kernels/trigger/trigger.hpp"

#include "kernels/trigger/jets.hpp"
#include "kernels/trigger/requirements.hpp"
#include "kernels/trigger/showers.hpp"

namespace hairtrigger::trigger {
namespace {

using Indices = std::vector<uint32_t>;

/// The finaliser of SplitMix64.
uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

uint64_t hashOf(std::string_view name) {
  uint64_t hash = 0;
  for (const char letter : name) hash = mix(hash + static_cast<uint8_t>(letter));
  return hash;
}

bool survives(uint64_t nameHash, const EventId& id, uint32_t prescale) {
  if (prescale <= 1) return prescale == 1;
  return mix(mix(nameHash + (uint64_t{id.run} << 32 | id.lumiSection)) + id.event) % prescale == 0;
}

bool seeded(View<uint32_t> seeds, View<uint32_t> l1Bits) {
  const auto set = [&](uint32_t seed) { return seed / 32 < l1Bits.size() && holds(l1Bits, seed); };
  return seeds.empty() || std::ranges::any_of(seeds, set);
}

}  // namespace

class Trigger::State {
 public:
  State(const Menu& menu, const Settings& physics)
      : prescales_(menu.columns.size()),
        isolatedFrom_(menu.objects.isolation.measuredFrom),
        isolation_(menu.objects.isolation, physics.tracks),
        jets_(menu.objects.jets, physics.tracks),
        showers_(menu.objects.showers, physics),
        accepted_(wordsFor(menu.paths.size())),
        passed_(accepted_.size()),
        open_(accepted_.size()),
        all_(accepted_.size()) {
    for (const Path& path : menu.paths) add(path);
    for (const std::string_view quantity : {"isolation", "relative_isolation"}) {
      const float threshold = requirements_.selector().lowestThreshold(Kind::tracks, quantity);
      isolatedFrom_ = lesser(isolatedFrom_, threshold);
    }
  }

  const Outcome& decide(const EventId& id, View<uint32_t> l1Bits, const ResultView& result, uint32_t column) {
    if (paths_.empty()) return outcome_;
    startEvent(result);
    std::ranges::fill(accepted_, 0);
    std::ranges::fill(passed_, 0);
    const Indices& prescales = prescales_.at(column);
    forEachPath(openPaths(), [&](uint32_t path) {
      const Plan& plan = paths_[path];
      if (!passes(plan, l1Bits)) return;
      passed_[path / 32] |= 1U << path % 32;
      accepted_[path / 32] |= laneBits(survives(plan.nameHash, id, prescales[path])) << path % 32;
    });
    outcome_.decision = {names_, accepted_, passed_, listFired()};
    return outcome_;
  }

  size_t countSteps(View<uint32_t> l1Bits, const ResultView& result) {
    startEvent(result);
    return std::ranges::partition_point(paths_, [&](const Plan& plan) { return passes(plan, l1Bits); }) -
           paths_.begin();
  }

 private:
  struct Plan {
    uint64_t nameHash;
    Slice seeds, written, cheapFirst;  ///< in numbers_; the last two are its requirements, in two orders
  };

  /// A path needs `count` objects of a kind at or above a threshold.
  struct Gate {
    uint16_t path;
    Kind kind;
    uint32_t count;
    float threshold;
  };

  void add(const Path& path) {
    const auto index = static_cast<uint32_t>(paths_.size());
    Indices written, cheapFirst, paired;
    for (const Requirement& requirement : path.requirements) {
      written.push_back(requirements_.add(requirement));
      (requirement.pairCuts.empty() ? cheapFirst : paired).push_back(written.back());
      requirements_.forEachGate(written.back(), [&](Kind kind, uint32_t count, float threshold) {
        if (kind != Kind::event) gates_.push_back({static_cast<uint16_t>(index), kind, count, threshold});
      });
    }
    append(cheapFirst, paired);
    paths_.push_back(
        {hashOf(path.name), append(numbers_, path.seeds), append(numbers_, written), append(numbers_, cheapFirst)});
    for (size_t column = 0; column < prescales_.size(); ++column)
      prescales_[column].push_back(path.prescales.at(column));
    names_ += path.name + ' ';
    all_[index / 32] |= 1U << index % 32;
  }

  /// Most paths fail at a gate, and do so here without a branch that the CPU would mispredict.
  PathBits openPaths() {
    auto gate = gates_.begin();
    for (size_t word = 0; word < open_.size(); ++word) {
      uint32_t open = all_[word];
      for (; gate != gates_.end() && gate->path / 32U == word; ++gate) {
        open &= ~((requirements_.selector().reach(gate->kind, gate->count, gate->threshold) ^ 1U) << gate->path % 32);
      }
      open_[word] = open;
    }
    return open_;
  }

  bool passes(const Plan& plan, View<uint32_t> l1Bits) {
    const auto met = [&](uint32_t requirement) { return requirements_.holds(requirement); };
    return seeded(plan.seeds.of(numbers_), l1Bits) && std::ranges::all_of(plan.cheapFirst.of(numbers_), met);
  }

  void startEvent(const ResultView& result) {
    const TrackColumns<View>& tracks = result.tracks;
    isolation_.startEvent(result);
    trackIsolation_.resize(countFrom(tracks.pt, isolatedFrom_));
    for (size_t i = 0; i < trackIsolation_.size(); ++i) {
      trackIsolation_[i] = isolation_.around(tracks.eta[i], tracks.phi[i], tracks.zip[i]);
    }
    DerivedView& derived = outcome_.derived;
    derived.trackIsolation = trackIsolation_;
    derived.jets = jets_.find(result);
    derived.ht = jets_.ht(derived.jets);
    showers_.find(result, isolation_, derived);
    requirements_.startEvent({result, derived});
  }

  FiredColumns<View> listFired() {
    forEachColumn([](const char*, auto& column) { column.clear(); }, fired_);
    fired_.objects.clear();
    forEachPath(accepted_, [&](uint32_t path) {
      const View<uint32_t> written = paths_[path].written.of(numbers_);
      for (size_t i = 0; i < written.size(); ++i) {
        requirements_.forEachWitness(written[i], [&](Kind kind, View<uint32_t> objects) {
          if (kind == Kind::event || objects.empty()) return;
          fired_.path.push_back(static_cast<uint16_t>(path));
          fired_.requirement.push_back(static_cast<uint8_t>(i));
          fired_.kind.push_back(static_cast<uint8_t>(kind));
          fired_.count.push_back(static_cast<uint32_t>(objects.size()));
          fired_.objects.insert(fired_.objects.end(), objects.begin(), objects.end());
        });
      }
    });
    return {fired_.path, fired_.requirement, fired_.kind, fired_.count, fired_.objects};
  }

  std::string names_;
  std::vector<Plan> paths_;
  Indices numbers_;
  std::vector<Indices> prescales_;  ///< by column, then path
  std::vector<Gate> gates_;
  Requirements requirements_;
  float isolatedFrom_;  ///< the pT from which tracks have their isolation measured
  Isolation isolation_;
  JetFinder jets_;
  ShowerFinder showers_;

  std::vector<float> trackIsolation_;
  Indices accepted_, passed_, open_, all_;
  FiredColumns<Vector> fired_;
  Outcome outcome_;
};

Trigger::Trigger(const Menu& menu, const Settings& physics) : state_(std::make_unique<State>(menu, physics)) {}
Trigger::Trigger(Trigger&&) noexcept = default;
Trigger& Trigger::operator=(Trigger&&) noexcept = default;
Trigger::~Trigger() = default;

const Outcome& Trigger::decide(const EventId& id, View<uint32_t> l1Bits, const ResultView& result, uint32_t column) {
  return state_->decide(id, l1Bits, result, column);
}

size_t Trigger::countSteps(View<uint32_t> l1Bits, const ResultView& result) {
  return state_->countSteps(l1Bits, result);
}

}  // namespace hairtrigger::trigger

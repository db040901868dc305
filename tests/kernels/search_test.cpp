// The search against brute force over all pairs of hits: its grid and windows must lose nothing and add nothing.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(Search);

using Chains = std::set<Chain>;

/// Applies the cuts in double precision, each widened by the fraction `slack`, which stands for rounding.
class BruteForce {
 public:
  BruteForce(const Hits& hits, const TrackSettings& settings, double slack) : settings_(settings), slack_(slack) {
    std::map<uint32_t, Chain> byLayer;
    for (uint32_t i = 0; i < hits.module.size(); ++i) {
      const uint32_t module = hits.module[i], layer = detector().modules[module].layer;
      const double x = hits.x[i], y = hits.y[i];
      const bool trusted = settings.doublets.idealConditions || layer > 0 || module / 8 % 2 == 0;
      hits_.push_back(
          {x, y, hits.z[i], std::hypot(x, y), std::atan2(y, x), trusted ? hits.sizeY[i] : 0, module, layer});
      byLayer[layer].push_back(i);
    }
    std::vector<Chain> starts;
    outward_.resize(hits_.size());
    const uint32_t pairs = std::min(settings.layerPairs.count, settings.doublets.pairCount);
    for (const LayerPair& pair : std::span(settings.layerPairs.items).first(pairs)) {
      const Chain& outers = byLayer[pair.outer];
      for (const uint32_t inner : byLayer[pair.inner]) {
        for (const uint32_t outer : outers) {
          if (!isDoublet(hits_[inner], hits_[outer], pair)) continue;
          outward_[inner].push_back(outer);
          (pair.startsTrack ? starts : others_).push_back({inner, outer});
        }
      }
    }
    for (const Chain& start : starts) grow(start, chains_);
  }

  /// Every chain, less those that the fishbone drops for the doublets of `rival`.
  [[nodiscard]] Chains chains(const BruteForce& rival) const {
    const std::map<uint32_t, std::set<uint32_t>> inward = rival.fishboneDoublets();
    Chains kept = chains_;
    std::erase_if(kept, [&](const Chain& chain) {
      const auto shadowed = [&](uint32_t inner, uint32_t outer) {
        return inward.contains(outer) && std::ranges::any_of(inward.at(outer), [&](uint32_t other) {
                 return shadows(hits_[other], hits_[inner], hits_[outer]);
               });
      };
      return chain.size() < settings_.minHits || std::ranges::adjacent_find(chain, shadowed) != chain.end();
    });
    return kept;
  }

 private:
  struct Hit {
    double x, y, z, r, phi;
    int size;
    uint32_t module, layer;
  };

  [[nodiscard]] bool within(double value, double limit) const { return std::abs(value) <= limit * (1 + slack_); }

  [[nodiscard]] bool isDoublet(const Hit& a, const Hit& b, const LayerPair& pair) const {
    const DoubletSettings& cuts = settings_.doublets;
    const double dphi = std::numbers::pi - std::abs(std::numbers::pi - std::abs(b.phi - a.phi));
    const double dr = b.r - a.r;
    if (!within(dphi, pair.maxDeltaPhi) || dr <= 0 || a.z < pair.minInnerZ || a.z > pair.maxInnerZ) return false;
    if (cuts.z0Cut && !(within(dr, pair.maxDeltaR) && within(a.z * b.r - a.r * b.z, cuts.maxZ0 * dr))) return false;
    if (cuts.ptCut && !within(dphi * std::sqrt(std::pow(2 * cuts.minPt / kGevPerCm, 2) - a.r * b.r), dr)) return false;
    const auto fitsSlope = [&](const Hit& hit) {
      const double mismatch = hit.size - 15.2 * std::abs(b.z - a.z) / dr;
      return hit.size <= 0 || !detector().layers[hit.layer].barrel ||
             within(mismatch, (mismatch < 0 ? cuts.maxSizeDeficit : cuts.maxSizeExcess).orLast(hit.layer));
    };
    if (cuts.sizeCut && !(fitsSlope(a) && fitsSlope(b))) return false;
    if (!cuts.sizeCut || a.size <= 0 || !detector().layers[a.layer].barrel) return true;
    if (detector().layers[b.layer].barrel) {
      return b.size <= 0 || std::abs(b.size - a.size) <= cuts.maxSizeDifference.orLast(a.layer);
    }
    return a.size >= cuts.minSizeTowardsDisk.orLast(a.layer) &&
           within(a.size - 15.2 * std::abs(b.z - a.z) / dr, cuts.maxSizeMismatch);
  }

  [[nodiscard]] bool isTriplet(const Hit& a, const Hit& b, const Hit& c) const {
    const TripletSettings& cuts = settings_.triplets;
    const double area = a.z * (b.r - c.r) + b.z * (c.r - a.r) + c.z * (a.r - b.r);
    if (!within(area, cuts.maxBend.orLast(b.layer) * std::hypot(c.r - a.r, c.z - a.z) * (c.r - a.r))) return false;
    const double d = 2 * (a.x * (b.y - c.y) + b.x * (c.y - a.y) + c.x * (a.y - b.y));
    const double x = (a.r * a.r * (b.y - c.y) + b.r * b.r * (c.y - a.y) + c.r * c.r * (a.y - b.y)) / d;
    const double y = (a.r * a.r * (c.x - b.x) + b.r * b.r * (a.x - c.x) + c.r * c.r * (b.x - a.x)) / d;
    const double radius = std::hypot(a.x - x, a.y - y);
    return within(1 / radius, kGevPerCm / cuts.minPt) && within(std::hypot(x, y) - radius, cuts.maxTip.orLast(a.layer));
  }

  void grow(const Chain& chain, Chains& found) const {
    for (const uint32_t next : outward_[chain.back()]) {
      if (!isTriplet(hits_[chain.end()[-2]], hits_[chain.back()], hits_[next])) continue;
      Chain longer = chain;
      longer.push_back(next);
      found.insert(longer);
      grow(longer, found);
    }
  }

  /// By outer hit: the doublets of all triplets for the early fishbone, those of chains for the late one.
  [[nodiscard]] std::map<uint32_t, std::set<uint32_t>> fishboneDoublets() const {
    if (!settings_.fishbone.early && !settings_.fishbone.late) return {};
    Chains all = chains_;
    if (settings_.fishbone.early) {
      for (const Chain& start : others_) grow(start, all);
    }
    std::map<uint32_t, std::set<uint32_t>> inward;
    for (const Chain& chain : all) {
      for (size_t i = 1; i < chain.size(); ++i) inward[chain[i]].insert(chain[i - 1]);
    }
    return inward;
  }

  [[nodiscard]] bool shadows(const Hit& other, const Hit& inner, const Hit& outer) const {
    const Vector3<double> a{other.x - outer.x, other.y - outer.y, other.z - outer.z};
    const Vector3<double> b{inner.x - outer.x, inner.y - outer.y, inner.z - outer.z};
    return other.module != inner.module && dot(a, a) < dot(b, b) &&
           std::acos(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b))) <= settings_.fishbone.maxAngle * (1 - slack_);
  }

  const TrackSettings& settings_;
  double slack_;
  std::vector<Hit> hits_;
  std::vector<Chain> outward_;  ///< the outer hits of each hit's doublets
  std::vector<Chain> others_;   ///< doublets that start no track
  Chains chains_;
};

/// No cut follows the search and any hit may be shared, so every chain becomes a track.
Settings publishingEveryChain(Settings settings = {}) {
  TrackSettings& tracks = settings.tracks;
  tracks.fishbone = {.early = false, .late = false};
  tracks.threeHits = tracks.moreHits = {.minPt = 0, .maxTip = 100, .maxChi2Ndof = 1e20F, .maxSharedHits = 16};
  tracks.selfCalibration.enabled = false;
  tracks.maxZip = 1e4;
  tracks.cost.maxLoose = tracks.cost.maxTight = 1e6;
  tracks.minQuality = Quality::tight;
  return settings;
}

void expectBruteForce(const Outcome& outcome, const Settings& settings) {
  constexpr double kRounding = 1e-3;
  ASSERT_EQ(outcome.summary.flags, 0U);
  const std::vector<Chain> tracks = outcome.chains();
  const Chains found(tracks.begin(), tracks.end());
  EXPECT_EQ(found.size(), tracks.size());
  const BruteForce strict(outcome.hits, settings.tracks, -kRounding), lenient(outcome.hits, settings.tracks, kRounding);
  const Chains required = strict.chains(lenient), allowed = lenient.chains(strict);
  ASSERT_GT(required.size(), 100U);
  EXPECT_LT(allowed.size(), required.size() * 1.05);
  std::vector<Chain> lost, added;
  std::ranges::set_difference(required, found, std::back_inserter(lost));
  std::ranges::set_difference(found, allowed, std::back_inserter(added));
  EXPECT_TRUE(lost.empty()) << lost.size() << " of " << required.size() << " lost: " << testing::PrintToString(lost);
  EXPECT_TRUE(added.empty()) << added.size() << " added: " << testing::PrintToString(added);
}

void expectBruteForceOnCpu(const Settings& settings) {
  expectBruteForce(runOnCpu(collisions(10).rawView(), settings), settings);
}

TEST_P(Search, FindsExactlyTheChainsThatPassTheCuts) {
  for (const Settings& settings : {publishingEveryChain(), publishingEveryChain(patatrackSettings())}) {
    expectBruteForce(run(*engineWith(settings), collisions(50).rawView()), settings);
  }
}

TEST_P(Search, EitherFishboneDropsTheLongerOfTwoAlignedDoublets) {
  for (const bool early : {true, false}) {
    SCOPED_TRACE(early ? "early" : "late");
    Settings settings = publishingEveryChain();
    settings.tracks.fishbone = {.early = early, .late = !early};
    expectBruteForce(run(*engineWith(settings), collisions(10).rawView()), settings);
  }
}

TEST(SearchSettings, EachDoubletCutCanBeSwitchedOff) {
  for (int index = 0; const auto cut : {&DoubletSettings::z0Cut, &DoubletSettings::ptCut, &DoubletSettings::sizeCut,
                                        &DoubletSettings::idealConditions}) {
    SCOPED_TRACE(index++);
    Settings settings = publishingEveryChain();
    settings.tracks.doublets.*cut = false;
    expectBruteForceOnCpu(settings);
  }
}

TEST(SearchSettings, OnlyTheChosenPairsAndLengthsAreUsed) {
  for (const auto& [pairs, minHits] : {std::pair{13U, 4U}, {15U, 3U}, {19U, 4U}}) {
    SCOPED_TRACE(pairs);
    Settings settings = publishingEveryChain();
    settings.tracks.doublets.pairCount = pairs;
    settings.tracks.minHits = minHits;
    expectBruteForceOnCpu(settings);
  }
}

TEST(SearchSettings, WindowsFollowCutsForSoftAndForDisplacedTracks) {
  for (const auto& [minPt, maxTip] : {std::pair{0.1F, 0.02F}, {0.15F, 0.5F}, {0.9F, 1.F}}) {
    SCOPED_TRACE(minPt);
    Settings settings = publishingEveryChain();
    for (LayerPair& pair : settings.tracks.layerPairs.items) pair.maxDeltaPhi = 0.5F;
    settings.tracks.doublets.ptCut = false;
    settings.tracks.triplets = {.maxBend = {0.005F}, .maxTip = {maxTip}, .minPt = minPt};
    expectBruteForceOnCpu(settings);
  }
}

}  // namespace
}  // namespace hairtrigger::test

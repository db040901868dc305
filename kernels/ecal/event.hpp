// The ECAL's part of an event and of its result.
#pragma once

#include <array>

#include "kernels/core/types.hpp"

namespace hairtrigger::ecal {

inline constexpr uint32_t kSamples = 10;  ///< of a channel; the fit has as many crossings
inline constexpr float kSampleNs = 25;
inline constexpr uint32_t kPeakSample = 5;  ///< of an in-time pulse; also the in-time crossing's index
inline constexpr uint32_t kGainShift = 12;  ///< a sample's ADC count is below this bit, and its gain id in the next two
inline constexpr uint32_t kFullScale = (1U << kGainShift) - 1;
inline constexpr uint32_t kHeldSamples = 5;  ///< the electronics keep a lower gain for at least so many

template <template <class> class Column>
struct DigiColumns {
  Column<uint32_t> detid;
  Column<uint16_t> samples;     ///< of each channel in turn
  Column<uint8_t> sampleCount;  ///< of each channel; may be empty if all have kSamples
};

/// Bits of a hit's flags. The first six have the values that CMSSW gives them.
enum HitFlag : uint16_t {
  kPoorFit = 1,
  kSaturated = 2,
  kOutOfTime = 4,
  kRecovered = 8,  ///< the energy is from the pulse's leading edge or peak, not from the amplitude
  kGain6 = 16,
  kGain1 = 32,
  kNotConverged = 64,
  kTimed = 128,
  kSpike = 256,      ///< left out of clusters and sums
  kDead = 512,       ///< the energy is from its neighbours
  kBadFrame = 1024,  ///< the gain ids are impossible; the energy is from its neighbours
  kNoisy = 2048,     ///< by its channel status
};

/// Hits by CMS's hashed index. Amplitudes are in counts of gain 12.
template <template <class> class Column>
struct HitColumns {
  Column<uint32_t> detid;
  Column<float> amplitude, chi2;
  Column<uint16_t> flags;
  Column<float> energy, pedestal;
  Column<float> jitter;  ///< in samples
  Column<float> time;    ///< in ns, with the crystal's constant and less the offset
  std::array<Column<float>, kSamples - 1> outOfTime;
};

/// Clusters by falling ET, seen from the detector's centre.
template <template <class> class Column>
struct ClusterColumns {
  Column<float> et, energy, eta, phi, sigmaIetaIeta, r9, isolation;
  Column<float> time;      ///< of the seed
  Column<uint32_t> seed;   ///< its detid
  Column<uint16_t> flags;  ///< of the seed
  Column<uint32_t> crystals;
};

struct Summary {
  uint32_t hits = 0, clusters = 0;
  uint32_t unknownCrystals = 0, repeatedCrystals = 0, wrongSampleCounts = 0;  ///< channels dropped
  float sumEt = 0, missingEt = 0, missingPhi = 0;
  uint32_t badFrames = 0;  ///< hits that fail the frame checks

  bool operator==(const Summary&) const = default;
};

struct ResultView {
  Summary summary;
  HitColumns<View> hits;  ///< empty unless EngineOptions::keepHits
  ClusterColumns<View> clusters;
};

// As in kernels/event.hpp.

/// The columns differ in length.
template <class Visit, template <class> class... Column>
void forEachColumn(Visit visit, DigiColumns<Column>&... digis) {
  visit("detid", digis.detid...);
  visit("samples", digis.samples...);
  visit("sample_count", digis.sampleCount...);
}

template <class Visit, template <class> class... Column>
constexpr void forEachColumn(Visit visit, HitColumns<Column>&... hits) {
  visit("detid", hits.detid...);
  visit("amplitude", hits.amplitude...);
  visit("chi2", hits.chi2...);
  visit("flags", hits.flags...);
  visit("energy", hits.energy...);
  visit("pedestal", hits.pedestal...);
  visit("jitter", hits.jitter...);
  visit("time", hits.time...);
  constexpr std::array kNames{"oot_m5", "oot_m4", "oot_m3", "oot_m2", "oot_m1", "oot_p1", "oot_p2", "oot_p3", "oot_p4"};
  for (size_t i = 0; i < kNames.size(); ++i) visit(kNames[i], hits.outOfTime[i]...);
}

template <class Visit, template <class> class... Column>
constexpr void forEachColumn(Visit visit, ClusterColumns<Column>&... clusters) {
  visit("et", clusters.et...);
  visit("energy", clusters.energy...);
  visit("eta", clusters.eta...);
  visit("phi", clusters.phi...);
  visit("sigma_ieta_ieta", clusters.sigmaIetaIeta...);
  visit("r9", clusters.r9...);
  visit("isolation", clusters.isolation...);
  visit("time", clusters.time...);
  visit("seed", clusters.seed...);
  visit("flags", clusters.flags...);
  visit("crystals", clusters.crystals...);
}

/// Calls visit(name, value).
template <class Visit>
void forEachValue(Visit visit, Summary& summary) {
  visit("ecal_hits", summary.hits);
  visit("ecal_clusters", summary.clusters);
  visit("unknown_crystals", summary.unknownCrystals);
  visit("repeated_crystals", summary.repeatedCrystals);
  visit("wrong_sample_counts", summary.wrongSampleCounts);
  visit("sum_et", summary.sumEt);
  visit("missing_et", summary.missingEt);
  visit("missing_phi", summary.missingPhi);
  visit("bad_frames", summary.badFrames);
}

}  // namespace hairtrigger::ecal

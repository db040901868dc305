// Everything that can change a result, as plain data that is copied to the device. config/physics_keys.cpp gives
// each setting's key, unit, range and meaning.
#pragma once

#include <array>
#include <initializer_list>

#include "kernels/ecal/settings.hpp"
#include "kernels/event.hpp"
#include "kernels/pixel/detector.hpp"

namespace hairtrigger {

/// A list with its storage inside.
template <class T, uint32_t Capacity>
struct FixedList {
  std::array<T, Capacity> items{};
  uint32_t count = 0;

  constexpr FixedList() = default;
  constexpr FixedList(std::initializer_list<T> values) {
    for (const T& value : values) items[count++] = value;
  }

  /// The last item stands for all later ones.
  HOST_DEVICE const T& orLast(uint32_t index) const { return items[index < count ? index : count - 1]; }
};

using PerLayer = FixedList<float, kMaxLayers>;

inline constexpr uint32_t kMaxLayerPairs = 96;

/// The gains of Run 2 give VCAL units, and those of Run 3 electrons.
enum class GainUnits : uint8_t { vcal, electrons };

struct PixelSettings {
  GainUnits gainUnits = GainUnits::vcal;
  PerLayer electronsPerVcal{50.F, 47.F};
  PerLayer electronOffset{-670.F, -60.F};
  float kneeAdc = 0, kneeFactor = 1;
  float maxCharge = 260'000;  ///< at most, which keeps the largest cluster's sum in 32 bits
  PerLayer minClusterCharge{2000.F, 4000.F};

  [[nodiscard]] float slope(uint32_t layer) const {
    return gainUnits == GainUnits::vcal ? electronsPerVcal.orLast(layer) : 1;
  }
  [[nodiscard]] float offset(uint32_t layer) const {
    return gainUnits == GainUnits::vcal ? electronOffset.orLast(layer) : 0;
  }
};

struct LayerPair {
  uint32_t inner = 0, outer = 0;
  float maxDeltaPhi = 0.05F;
  float minInnerZ = -300, maxInnerZ = 300;
  float maxDeltaR = 100;
  bool startsTrack = true;
};
using LayerPairs = FixedList<LayerPair, kMaxLayerPairs>;

/// Patatrack's pairs for the Phase-1 detector, with other windows in azimuth. The first 13 join neighbouring layers.
// clang-format off
inline constexpr LayerPairs kPhase1LayerPairs{
    {0, 1, 0.06F, -20, 20, 20},
    {0, 4, 0.1F, 0, 30, 9},            {0, 7, 0.1F, -30, 0, 9},
    {1, 2, 0.06F, -22, 22, 20},
    {1, 4, 0.08F, 10, 30, 7},          {1, 7, 0.08F, -30, -10, 7},
    {4, 5, 0.05F, -70, 70, 5},         {7, 8, 0.05F, -70, 70, 5},
    {2, 3, 0.07F, -22, 22, 20, false},
    {2, 4, 0.06F, 15, 30, 6, false},   {2, 7, 0.06F, -30, -15, 6, false},
    {5, 6, 0.05F, -70, 70, 5, false},  {8, 9, 0.05F, -70, 70, 5, false},
    {0, 2, 0.1F, -20, 20, 20},
    {1, 3, 0.06F, -22, 22, 20},
    {0, 5, 0.06F, 0, 30, 9},           {0, 8, 0.06F, -30, 0, 9},
    {4, 6, 0.025F, -70, 70, 7},        {7, 9, 0.025F, -70, 70, 7}};
// clang-format on

struct DoubletSettings {
  uint32_t pairCount = kMaxLayerPairs;
  uint32_t maxSkippedLayers = 1;
  bool z0Cut = true;
  float maxZ0 = 12;
  bool ptCut = true;
  float minPt = 0.47F;
  bool sizeCut = true;
  bool idealConditions = true;
  PerLayer maxSizeDifference{28.F, 20.F};
  PerLayer minSizeTowardsDisk{36.F, 28.F, 0.F};
  float maxSizeMismatch = 20.5F;
  PerLayer maxSizeDeficit{32.F, 10.F};
  PerLayer maxSizeExcess{40.F, 24.F};
};

/// For heavy ions: tracks are sought from the busiest collision alone.
struct OneVertexSettings {
  bool enabled = false;
  float maxZ0 = 0.5F;
};

struct TripletSettings {
  PerLayer maxBend{0.002F, 0.002F, 0.002F, 0.002F, 0.0026F};
  PerLayer maxTip{0.135F, 0.25F};
  float minPt = 0.4F;
};

struct FishboneSettings {
  bool early = true;
  bool late = false;
  float maxAngle = 0.00316F;
  bool shortcuts = false;
};

struct SelfCalibrationSettings {
  bool enabled = true;
  uint32_t minTracks = 20;
  float significance = 3;
  float minErrorScale = 1.05F;
  float maxSearchOffset = 0.03F;
  float maxHitError = 0.01F;
  float maxBarrelShift = 0.05F;
};

enum class Fit : uint8_t { brokenLine, riemann };
enum class FitHits : uint8_t { all, firstFour, spreadFour };

/// In radiation lengths.
struct MaterialSettings {
  float perCm = 0;
  PerLayer perLayer{0.0185F};
  float beamPipe = 0.0023F;
  float beamPipeRadius = 2.2F;
};

/// The least error of a hit in the fit, by the pixels that its cluster spans.
struct HitErrorSettings {
  using BySize = PerLayer;
  BySize barrelX{12e-4F, 14e-4F, 22e-4F, 35e-4F, 80e-4F};
  BySize barrelY{0, 22e-4F};
  BySize diskX{14e-4F, 12e-4F, 20e-4F, 44e-4F, 80e-4F};
  BySize diskY{0, 13e-4F, 25e-4F, 35e-4F, 80e-4F};
};

struct TrackCuts {
  float minPt = 0.3F;
  float maxTip = 0.5F;
  float maxChi2Ndof = 100;
  uint32_t maxSharedHits = 1;
};

/// The weights of the terms in tracks/cost.hpp, and the cuts on their sum.
struct CostSettings {
  float chi2 = 1.8F;
  float tip = 1.7F;
  float zip = 1.7F;
  float clusterLength = 1.5F;
  float clusterWidth = 0.7F;
  float occupancy = 2.2F;
  float usualHits = 15000;
  float stiffPt = 6.5F;
  float stiffChi2 = 2;
  float stiffAlone = 5;
  float widerErrors = 0.4F;
  float twoHits = 9;
  float extraHit = -14;
  float sharedHit = 4.5F;
  float nearVertex = -0.9F;
  float nearHard = -2.5F;
  float hole = 1.6F;
  float longHole = 0;
  float holeMargin = 0.03F;
  float maxLoose = 8;
  float maxTight = 3.2F;
  float maxHighPurity = 0.8F;
};

/// The search's bins of azimuth.
enum class GridRows : uint8_t { coarse, medium, fine };
constexpr uint32_t gridRows(GridRows grid) { return 64U << static_cast<uint32_t>(grid); }

enum class Ranking : uint8_t { cost, tip };

struct TrackSettings {
  LayerPairs layerPairs = kPhase1LayerPairs;
  DoubletSettings doublets;
  GridRows grid = GridRows::coarse;
  OneVertexSettings oneVertex;
  TripletSettings triplets;
  FishboneSettings fishbone;
  SelfCalibrationSettings selfCalibration;
  uint32_t minHits = 2;
  Fit fit = Fit::brokenLine;
  FitHits fitHits = FitHits::all;
  MaterialSettings material;
  HitErrorSettings hitErrors;
  TrackCuts twoHits{1.7F, 0.1F, 30, 0};
  TrackCuts threeHits{0.45F, 0.1F, 30, 1};
  TrackCuts moreHits;
  PerLayer chi2Scale{1.F};
  float maxZip = 12;
  CostSettings cost;
  Ranking ranking = Ranking::cost;
  Quality minQuality = Quality::tight;
  float ptMargin = 1;
};

enum class Clustering : uint8_t { density, dbscan, iterative, mixture, single };

struct MixtureSettings {
  float maxSeedError = 0.028F;
  float seedSpacing = 0.44F;
  float background = 1;
  float minGain = 1.5F;
  float gainPerTrack = 0.016F;
  float minTracks = 1.8F;
  uint32_t rounds = 4;
};

enum class VertexFit : uint8_t { refit, patatrack };

struct VertexSettings {
  Clustering clustering = Clustering::mixture;
  uint32_t minHits = 3;
  Quality threeHitQuality = Quality::highPurity;
  float maxTipSignificance = 5;
  float ptMin = 0.45F;
  float ptMax = 75;
  float widening = 0.3F;
  uint32_t minT = 2;
  float eps = 0.07F;
  float errMax = 0.015F;
  float chi2Max = 4;
  MixtureSettings mixture;
  VertexFit fit = VertexFit::refit;
  float outlierChi2 = 50;
  bool split = true;
  float splitChi2Ndof = 9;
};

struct Limits {
  uint32_t digis = 1'000'000;
  uint32_t modulePixels = 16'000;
  uint32_t hits = 300'000;
  uint32_t doublets = 100'000'000;
  uint32_t triplets = 8'000'000;
  uint32_t candidates = 2'000'000;
  uint32_t steps = 2'000'000'000;
  uint32_t tracks = 100'000;
};

/// The room that an event of `digis` words or digis gets at first. It changes no result.
struct MemorySettings {
  uint32_t digis = 70'000;  ///< a little over pile-up 50
  uint32_t hits = 26'000;
  uint32_t triplets = 30'000;  ///< three times the mean
  uint32_t candidates = 15'000;
  uint32_t tracks = 3000;
};

struct Settings {
  float fieldTesla = 3.8F;
  PixelSettings pixel;
  TrackSettings tracks;
  VertexSettings vertices;
  Limits limits;
  MemorySettings memory;
  ecal::Settings ecal;
};

}  // namespace hairtrigger

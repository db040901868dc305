// One event's input, working arrays and output, as the stages see them. batch.cpp lays them out.
//
// Items are appended in whatever order threads reach them, so an index in these arrays never decides a result.
#pragma once

#include "kernels/context.hpp"

namespace hairtrigger {

inline constexpr uint32_t kNone = 0xFFFFFFFF;

template <class T>
using In = const T*;
template <class T>
using Out = T*;

struct Slice {
  uint32_t first = 0, count = 0;
};

struct Input {
  enum class Kind : uint8_t { raw, digis, hits };

  Kind kind = Kind::raw;
  uint32_t flags = 0;  ///< raised while staging
  uint32_t count = 0;  ///< words, digis or hits
  const uint32_t* words = nullptr;
  const Slice* fragments = nullptr;  ///< of each group
  DigiColumns<In> digis{};
  HitColumns<In> hits{};  ///< x is null if positions are not given
};

struct Capacity {
  uint32_t hits = 0, triplets = 0, candidates = 0, tracks = 0;

  bool operator==(const Capacity&) const = default;
};

/// Counts go on past their array's capacity, which is how an overflow shows.
struct Counters {
  EventSummary summary;
  uint32_t placedHits, triplets, candidates, accepted;
  std::array<uint32_t, kMaxTrackHits + 1> chains;  ///< of each length
  uint64_t doublets, steps;
  std::array<Slice, kMaxLayers> layers;  ///< in the grid's columns
};

struct alignas(8) Digi {
  uint16_t module, row, column, adc;
};

struct alignas(16) Hit {
  Point position;
  float phi;
  float xLocal, yLocal, varXLocal, varYLocal;
  uint32_t charge;
  int16_t sizeX, sizeY;
  uint16_t module;
  uint16_t arrivalInModule;
  uint32_t arrivalInCell;
};

struct alignas(8) ModuleEntry {
  float yLocal;
  uint32_t hit;
};

/// Hits by layer and cell.
struct Grid {
  uint32_t* cellStart;  ///< kLayerCells + 1 for each layer, counted from the layer's first hit
  float *phi, *r, *z;
  float* size;    ///< along y, or 0 if cuts must not use it
  uint32_t* hit;  ///< index in Work::hits
};

/// Three hits; they are indices in the grid until the triplet is confirmed, then in Work::hits.
struct alignas(8) Triplet {
  enum Mark : uint8_t { kConfirmed = 1, kStartsTrack = 2, kStandsAlone = 4 };

  uint32_t inner, middle, outer;
  uint32_t nextAtMiddle, nextAtOuter;  ///< lists of the confirmed triplets that share that hit
  uint8_t innerPair;
  uint8_t marks;
  uint8_t shadowed;  ///< by the early fishbone
};

/// At the closest approach to the beam line.
template <class Real>
struct Helix {
  Real cosPhi, sinPhi, tip, invPt, cotTheta, zip;  ///< invPt is q/pT
  Real varPhi, covPhiTip, covPhiInvPt, varTip, covTipInvPt, varInvPt, varCotTheta, covCotThetaZip, varZip;
  Real chi2Ndof;
};

template <class Real>
HOST_DEVICE Helix<float> laneOf(const Helix<Real>& helix, uint32_t lane) {
  constexpr size_t kFields = sizeof(Helix<float>) / sizeof(float);
  const auto fields = std::bit_cast<std::array<std::array<float, kLanes<Real>>, kFields>>(helix);
  std::array<float, kFields> values{};
  for (size_t i = 0; i < kFields; ++i) values[i] = fields[i][lane];
  return std::bit_cast<Helix<float>>(values);
}

/// A fitted chain of hits.
struct alignas(16) Candidate {
  Helix<float> helix;
  const uint32_t* hits;
  float cost;
  uint32_t digest;  ///< of its hits
  uint8_t hitCount;
  bool accepted;
  Quality quality;
};

struct Output {
  EventSummary* summary;
  HitColumns<Out> hits;  ///< null unless hits are kept
  TrackColumns<Out> tracks;
  VertexColumns<Out> vertices;
};

struct Work {
  Input input;
  Capacity capacity;

  struct alignas(16) Block {
    std::array<uint32_t, 4> words;
  };
  Block* zeroed;  ///< the first stage clears these, which hold the next four arrays and the grid's cellStart
  uint32_t zeroedBlocks;
  Counters* counters;
  uint32_t* groupEnd;      ///< in digis
  uint32_t* moduleInputs;  ///< digis or hits, counted only where they may pass the limit
  uint32_t* moduleStart;   ///< in byModule
  Grid grid;

  Digi* digis;           ///< by group
  uint32_t* clustering;  ///< for groups too large for a team's fast memory
  Hit* hits;
  ModuleEntry* byModule;

  Triplet* triplets;
  uint32_t *firstAtMiddle, *firstAtOuter;  ///< for each hit
  uint32_t* chains;                        ///< a pool for each length; see chainPool
  Candidate* candidates;
  uint64_t* bids;    ///< for each hit
  uint8_t* onChain;  ///< for each triplet, with the late fishbone
  uint8_t* taken;    ///< for each hit

  uint32_t* contenders;     ///< candidates, in two lists that take turns
  uint32_t* accepted;       ///< candidates
  uint32_t* tracks;         ///< the same, in the order of the output
  uint32_t* trackHitStart;  ///< in the output
  int32_t* trackVertex;
  std::byte* scratch;  ///< for vertices and sorting, if a team's fast memory is too small

  Output output;

  /// Chains of one length lie back to back in a pool of this many hits.
  [[nodiscard]] HOST_DEVICE size_t poolSize() const { return size_t{3} * capacity.candidates; }
  [[nodiscard]] HOST_DEVICE uint32_t* chainPool(uint32_t length) const { return chains + (length - 3) * poolSize(); }
  [[nodiscard]] HOST_DEVICE uint32_t poolCapacity(uint32_t length) const { return 3 * capacity.candidates / length; }

  [[nodiscard]] HOST_DEVICE bool hitsFit() const { return counters->summary.hits <= capacity.hits; }
};

/// Stages that walk the hits take this count, so that they do nothing after an overflow.
HOST_DEVICE uint32_t usableHits(const Work& work) { return work.hitsFit() ? work.counters->summary.hits : 0; }

}  // namespace hairtrigger

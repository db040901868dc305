// One event's input, working arrays and output, as the stages see them. layout.cpp lays them out.
//
// Items are appended in whatever order threads reach them, so an index in these arrays never decides a result.
#pragma once

#include "kernels/context.hpp"
#include "kernels/core/sort.hpp"
#include "kernels/ecal/work.hpp"

namespace hairtrigger {

struct Input {
  enum class Kind : uint8_t { raw, digis, hits };

  Kind kind = Kind::raw;
  uint32_t flags = 0;  ///< raised while staging
  uint32_t count = 0;  ///< words, digis or hits
  uint32_t missingFeds = 0, staleFeds = 0;
  bool searchedBefore = false;
  Point shift{};       ///< of the origin of the hits, and so of the search, from the conditions' beam spot
  float distance = 0;  ///< its length
  const uint32_t* words = nullptr;
  const Slice* fragments = nullptr;  ///< of each group
  DigiColumns<In> digis{};
  HitColumns<In> hits{};  ///< x is null if positions are not given
};

struct Capacity {
  uint32_t hits = 0, triplets = 0, candidates = 0, tracks = 0;

  /// Chains of one length lie back to back in a pool of this many hits.
  [[nodiscard]] HOST_DEVICE size_t poolSize() const { return size_t{3} * candidates; }
  [[nodiscard]] HOST_DEVICE bool poolHolds(uint32_t length, size_t count) const { return count * length <= poolSize(); }
};

/// How far the barrel is displaced from the disks along x, y and z. Each has three parts: one for the whole barrel, one
/// for its halves at +x and, negated, at -x, and one likewise for y.
struct BarrelShift {
  Point x{}, y{}, z{};

  /// `parts` is a Sensor's.
  template <class Real>
  [[nodiscard]] HOST_DEVICE Vector3<Real> of(const Vector3<Real>& parts) const {
    const auto along = [&](Point axis) { return parts.x * axis.x + parts.y * axis.y + parts.z * axis.z; };
    return {along(x), along(y), along(z)};
  }

  /// In any quadrant.
  [[nodiscard]] HOST_DEVICE float largest() const {
    const auto length2 = [&](float signX, float signY) {
      const Point shift = of(Point{1, signX, signY});
      return dot(shift, shift);
    };
    return sqrt(greater(greater(length2(1, 1), length2(1, -1)), greater(length2(-1, 1), length2(-1, -1))));
  }
};

/// What the fits take from the event's self-calibration. All is 0 where the conditions hold.
struct Corrections {
  Point beam{};            ///< from the origin of the hits
  float hitVariance = 0;   ///< added along both axes of a sensor
  float beamVariance = 0;  ///< of the collisions about the beam line, along x and y
  bool shifted = false;
  BarrelShift barrel{};
};

struct Findings {
  Corrections corrections{};
  SelfCalibration report{};
  uint32_t flags = 0;
  bool searchAgain = false;  ///< the later stages then make no tracks
};

inline constexpr uint32_t kChargeUnit = 64;  ///< electrons

/// Counts go on past their array's capacity, which is how an overflow shows.
struct Counters {
  EventSummary summary;
  uint32_t placedHits, crowdedModules, triplets, candidates, longContenders, shortContenders, looseContenders, accepted;
  uint32_t crowded;  ///< not 0 if a hit or doublet has too many partners, or the contest too many rounds
  std::array<uint32_t, kMaxTrackHits + 1> chains;  ///< of each length
  uint32_t mostMiddleHits;                         ///< in any layer that a pair leads into
  float originZ;                                   ///< where doublets point to; 0 unless FindOrigin runs
  uint64_t doublets, steps;
  uint64_t charge;  ///< of all pixels, in units of kChargeUnit
  Findings findings;
  std::array<Slice, kMaxLayers> layers;  ///< in the grid's columns
};

struct alignas(8) Digi {
  uint16_t module, row, column, adc;
};

/// What tracking needs of a hit.
struct alignas(32) Hit {
  Quad<float> positionAndPhi;
  float varX, varY;  ///< local, as the fit takes them
  int16_t sizeX, sizeY;
  uint16_t module, layer;

  [[nodiscard]] HOST_DEVICE const Point& position() const { return positionAndPhi.xyz; }
};

/// The rest, for the output.
struct HitDetails {
  float xLocal, yLocal, varXLocal, varYLocal;
  uint32_t charge;
};

/// Hits by layer and cell, each of them twice.
struct Grid {
  PhiBins bins;
  uint32_t* cellStart;        ///< bins.layerCells() + 2 for each layer, counted from the layer's first hit
  Quad<float>* points;        ///< phi, r, z, and the size along y or 0 if cuts must not use it
  float *phi, *r, *z, *size;  ///< the same as columns, for teams with SIMD lanes
  uint32_t* hit;              ///< index in Work::hits

  [[nodiscard]] HOST_DEVICE uint32_t* cellsOf(uint32_t layer) const {
    return cellStart + size_t{layer} * (bins.layerCells() + 2);
  }
};

/// A doublet of a triplet. Triplet t has links 2t, from its inner hit to its middle one, and 2t + 1.
struct alignas(16) Link {
  uint32_t from, to;  ///< hits
  uint32_t next;      ///< in the list of links to the same hit
  float cosTheta;
};

struct alignas(8) Triplet {
  uint32_t next;  ///< in the list of its inner link's bucket
  bool startsTrack;
  bool standsAlone;  ///< may be a three-hit track
  bool shadowed;     ///< by the early fishbone
  bool onChain;      ///< for the late fishbone
};

/// Lists of triplets by their inner link. Equal links have equal angles, so the angle's last bits pick the list.
struct alignas(16) Buckets {
  std::array<uint32_t, 4> first;

  HOST_DEVICE uint32_t& of(float cosTheta) { return first[scrambled(std::bit_cast<uint32_t>(cosTheta)) >> 30]; }
};

/// At the closest approach to the beam line.
template <class Real>
struct Helix {
  Real cosPhi, sinPhi, tip, invPt, cotTheta, zip;  ///< invPt is q/pT
  Real varPhi, covPhiTip, covPhiInvPt, varTip, covTipInvPt, varInvPt, varCotTheta, covCotThetaZip, varZip;
  Real chi2Ndof;
};

/// A straight track is given 100 TeV.
HOST_DEVICE float ptOf(const Helix<float>& helix) { return 1 / greater(abs(helix.invPt), 1e-5F); }

/// A fitted chain of hits.
struct alignas(16) Candidate {
  Helix<float> helix;
  const uint32_t* hits;
  float cost;
  uint8_t hitCount;
  bool accepted;
  Quality quality;
};

/// A candidate in the contest for hits.
struct alignas(16) Contender {
  std::array<uint32_t, 4> hits;  ///< the first four; a shorter candidate repeats its last
  uint32_t candidate;
  float cost, tip;
  uint32_t digest : 24;   ///< of its hits
  uint32_t hitCount : 8;  ///< 0 once it has won
};

/// Who wants a hit, and who has it.
struct alignas(16) Claim {
  uint64_t bestBid;
  uint32_t takenIn;  ///< the round in which a track took it
  uint32_t links;    ///< that end on it; counted only for the late fishbone
};

struct Verdict {
  EventSummary summary;
  bool lackedRoom;  ///< more, within the limits, could give another result
  bool searchAgain;
  Point origin;  ///< from the conditions' beam spot
  SelfCalibration calibration;
};

struct Output {
  Verdict* verdict;
  HitColumns<Out> hits;  ///< null unless hits are kept
  TrackColumns<Out> tracks;
  VertexColumns<Out> vertices;
};

struct Work {
  Input input;
  Capacity capacity;
  bool keepHits;

  struct alignas(16) Block {
    std::array<uint32_t, 4> words;
  };
  Block* zeroed;  ///< the first stage clears these, which hold the next five arrays and the grid's cellStart
  uint32_t zeroedBlocks;
  Counters* counters;
  uint32_t* groupEnd;       ///< in digis
  uint32_t* moduleInputs;   ///< digis or hits, counted only where they may pass the limit
  uint32_t* inactiveLinks;  ///< a bit for each, counted through all FEDs
  uint32_t* moduleStart;    ///< in byModule; two more than there are modules
  Grid grid;

  Digi* digis;           ///< by group
  uint32_t* clustering;  ///< for groups too large for a team's fast memory
  Hit* hits;
  HitDetails* hitDetails;
  uint32_t* byModule;  ///< hits
  float* yByModule;    ///< their local y
  uint32_t* crowdedModules;
  BucketSort::Entry* hitSorting;

  Link* links;
  Triplet* triplets;
  Buckets* firstTriplet;  ///< for each middle hit
  uint32_t* firstLink;    ///< to each hit
  uint32_t* chains;       ///< a pool for each length; see chainPool
  Candidate* candidates;
  std::array<uint32_t, 2>* doublets;  ///< the hits of two-hit candidates
  Claim* claims;                      ///< for each hit

  Contender* contenders;    ///< in two lists that take turns
  uint32_t* tracksBelow;    ///< see TracksAlongBeam
  uint32_t* accepted;       ///< candidates
  uint32_t* tracks;         ///< the same, in the order of the output
  uint32_t* trackHitStart;  ///< in the output
  int32_t* trackVertex;
  std::byte* scratch;  ///< for sorting, and for vertices if a team's fast memory is too small

  Output output;

  ecal::Work ecal;

  /// Whose stages the event needs. The pixels' may also run on one that does not; they take any event with no data.
  [[nodiscard]] Subdetectors subdetectors() const {
    if (ecal.channels == 0) return kPixels;
    return input.kind == Input::Kind::hits && input.count == 0 && input.flags == 0 ? kEcal : kPixelsAndEcal;
  }

  [[nodiscard]] HOST_DEVICE uint32_t* chainPool(uint32_t length) const {
    return chains + (length - 3) * capacity.poolSize();
  }

  /// Of the tracks and vertices, from the conditions' beam spot.
  [[nodiscard]] HOST_DEVICE Point origin() const { return input.shift + counters->findings.corrections.beam; }

  [[nodiscard]] HOST_DEVICE bool hitsFit() const { return counters->summary.hits <= capacity.hits; }
};

/// Stages that walk the hits take this count, so that they do nothing after an overflow.
HOST_DEVICE uint32_t usableHits(const Work& work) { return work.hitsFit() ? work.counters->summary.hits : 0; }

}  // namespace hairtrigger

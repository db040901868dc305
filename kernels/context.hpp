// What the stages know besides the event: settings, detector, and tables derived from both.
#pragma once

#include "kernels/core/math.hpp"
#include "kernels/detector.hpp"
#include "kernels/ecal/tables.hpp"
#include "kernels/settings.hpp"

namespace hairtrigger {

/// The most hits on a track.
inline constexpr uint32_t kMaxTrackHits = 16;

/// The search grid of a layer has a row for each bin of azimuth, divided along z (barrel) or r (disk). A row also
/// holds the hits of the next bin, so that most windows lie within one row and are one run of hits.
inline constexpr uint32_t kAlongBins = 64;

struct PhiBins {
  uint32_t count = 64;  ///< a power of two
  float perRadian = static_cast<float>(count) / (2 * kPi);
  float offset = 1.5F * static_cast<float>(count);

  /// A number from count/2 to 5 count/2 for an angle within 2 pi of 0; the bin is that modulo count.
  template <class Real>
  [[nodiscard]] HOST_DEVICE Real unwrapped(const Real& phi) const {
    return fma(phi, Real(perRadian), Real(offset));
  }
  [[nodiscard]] HOST_DEVICE uint32_t of(float phi) const { return static_cast<uint32_t>(unwrapped(phi)) & (count - 1); }

  [[nodiscard]] HOST_DEVICE uint32_t layerCells() const { return count * kAlongBins; }

  /// The first cell of a row. The even rows come first; together they hold each hit once.
  template <class Int>
  [[nodiscard]] HOST_DEVICE Int rowStart(Int bin) const {
    return (((bin & 1) * Int(count) + (bin & Int(count - 1))) >> 1) * Int(kAlongBins);
  }
};

/// Modules are listed by this many bins of azimuth, and this many along the layer.
inline constexpr uint32_t kModulePhiBins = 64, kModuleBins = 16;

HOST_DEVICE uint32_t nearbyKey(uint32_t layer, uint32_t phiBin, float alongBin) {
  return (layer * kModulePhiBins + phiBin % kModulePhiBins) * kModuleBins +
         static_cast<uint32_t>(alongBin) * kModuleBins / kAlongBins;
}
HOST_DEVICE uint32_t modulePhiBin(float phi) { return static_cast<uint32_t>(PhiBins{kModulePhiBins}.unwrapped(phi)); }

/// Positions are from the beam spot.
struct LayerShape {
  Interval<float> r, z;  ///< hold every sensor
  bool barrel = false;
  float alongStart = 0, alongScale = 0;

  template <class Real>
  HOST_DEVICE Real alongBin(const Real& hitR, const Real& hitZ) const {
    return clamped(((barrel ? hitZ : hitR) - alongStart) * alongScale, Real(0.F), Real(kAlongBins - 1.F));
  }
};

/// A barrel cluster's length, in eighths of a pitch, less the one that a doublet's |dz/dr| implies, must be in range.
struct SizeCut {
  float perSlope = 0;
  Interval<float> mismatch;
};

/// The doublet cuts of a layer pair. One that does not apply has a value that nothing fails.
struct PairCuts {
  uint32_t inner = 0, outer = 0;
  bool startsTrack = false;
  Interval<float> innerZ;
  float maxDeltaPhi = 0, maxDeltaR = 0, maxZ0 = 0;
  float minDiameter2 = 0;  ///< of the softest track's circle, squared
  float maxSizeDifference = 0, minInnerSize = 0;
  SizeCut innerSize, outerSize;
};

/// What tracking needs of a module.
struct Sensor {
  Quad<float> exAndMaterial;  ///< radiation lengths, straight through its layer
  Quad<float> eyAndHalfX;
  Quad<float> ezAndHalfY;
  Quad<float> pathInPixels;  ///< a track of direction d spans |x d.ex/d.ez - y| rows and |z d.ey/d.ez - w| columns
  Quad<float> centre;        ///< from the beam spot
  Quad<float> barrelParts;   ///< 1 and the signs of its x and y in the barrel, and 0 in a disk; see BarrelShift
};

/// A part of a module that is masked, or that is blind in the events in which its link is inactive.
struct BlindArea {
  MaskedArea area;
  uint32_t link;  ///< counted through all FEDs; kNone for a mask
};

// Decoding works on floats, in SIMD lanes. They hold every index exactly, since all are below 2^24.

/// A Chip as x and y, module and format. Its pixel (r, c) is the module's (|x + r|, |y + c|).
using ChipAddress = Quad<float>;

/// What decoding needs of a module.
struct Readout {
  Quad<float> indices;  ///< key of pixel (0, 0), firstGain, gainsPerColumn, and nothing
  Quad<float> scale;    ///< electrons per VCAL, their offset, rows, columns
};

/// Lists by key: the items with key k are items[start[k]] up to items[start[k + 1]].
struct Index {
  const uint32_t* start = nullptr;
  const uint16_t* items = nullptr;
};

struct Context {
  Settings settings;
  float gevPerCm = 0;      ///< pT = gevPerCm * radius
  float maxCurvature = 0;  ///< of a triplet

  uint32_t moduleCount = 0, layerCount = 0;
  const Module* modules = nullptr;  ///< with centres from the beam spot
  const Sensor* sensors = nullptr;
  const int16_t* edges = nullptr;
  std::array<LayerShape, kMaxLayers> layers;
  Point beamSpot;
  const BlindArea* blindAreas = nullptr;
  const uint32_t* firstBlindArea = nullptr;  ///< for each module, and one past the last
  const uint8_t* inLineWithMasks = nullptr;  ///< for each module, if two-hit tracks are sought anywhere
  Index nearbyModules;                       ///< by nearbyKey

  /// Modules are clustered in groups: those of each FED, then the uncabled ones a few at a time.
  uint32_t groupCount = 0;
  Index groupModules;
  const uint16_t* moduleGroup = nullptr;
  const uint32_t* feds = nullptr;
  const ChipAddress* chips = nullptr;
  const Readout* readouts = nullptr;
  const GainCodes* gains = nullptr;
  GainScale gainScale;
  Divisor keysPerColumn, columnsPerSlot;  ///< see pixel/decode.hpp

  FixedList<PairCuts, kMaxLayerPairs> pairs;             ///< by outer layer
  std::array<uint32_t, kMaxLayers + 1> firstPairInto{};  ///< index in pairs
  FixedList<uint8_t, kMaxLayerPairs> outerPairs;         ///< those that can follow another
  uint32_t maxHits = 0;                                  ///< on the longest path through the pairs

  ecal::Tables ecal;

  [[nodiscard]] HOST_DEVICE bool hasPairInto(uint32_t layer) const {
    return firstPairInto[layer + 1] > firstPairInto[layer];
  }
};

/// Throws std::invalid_argument if the settings do not fit the detector.
Context makeContext(const Detector& detector, const Settings& settings, const Upload& upload);

}  // namespace hairtrigger

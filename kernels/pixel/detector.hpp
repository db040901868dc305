// A pixel detector as data. Loaders check every index in it; the kernels trust it.
#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "kernels/core/types.hpp"

namespace hairtrigger {

/// pT over radius and field; CMS's figure for 3.8 T.
inline constexpr float kGevPerCmTesla = 0.0114256972711507F / 3.8F;
inline constexpr float kHighland = 0.0136F;  ///< GeV: momentum times the scattering angle in one radiation length

inline constexpr uint32_t kMaxLayers = 32;
inline constexpr uint32_t kMaxModules = 65000;
/// An input hit with this plus a layer for its module is given by its place alone, in the detector's coordinates.
inline constexpr uint32_t kByLayer = kMaxModules;
inline constexpr uint32_t kMaxAxisPixels = 2046;  ///< rows or columns of a module
inline constexpr uint32_t kLinksPerFed = 48;
inline constexpr uint32_t kChipsPerLink = 8;
inline constexpr uint32_t kChipRows = 80;  ///< as addressed by the FED format
inline constexpr uint32_t kChipColumns = 52;

/// A module along local x (rows) or local y (columns).
struct ModuleAxis {
  uint16_t pixels = 0;
  uint16_t firstEdge = 0;  ///< index in PixelDetector::edges of the pixels + 1 edges of this axis
  float pitch = 0;
  float lorentzShift = 0;
  float lorentzWidth = 0;
  float origin = 0;              ///< the detector's origin in this local coordinate
  std::array<float, 3> sigma{};  ///< error of a cluster of several pixels, one normal pixel, one big pixel
  float edgeSigma = 0;           ///< error of a cluster that touches the module's edge
};

struct Module {
  Point centre, ex, ey, ez;  ///< the local axes, in global coordinates
  ModuleAxis x, y;
  float originZ = 0;  ///< the detector's origin in local z
  float thickness = 0;
  uint32_t firstGain = 0;       ///< index in PixelDetector::gains
  uint16_t gainsPerColumn = 0;  ///< a pixel's codes are at firstGain + column * gainsPerColumn + row / rowsPerBlock
  uint8_t layer = 0;
};

struct Layer {
  bool barrel = false;  ///< else a disk
};

/// A read-out chip. Its pixel (r, c) is the module's (firstRow + rowStep * r, firstColumn + columnStep * c).
struct alignas(8) Chip {
  enum class Format : uint8_t { uncabled, masked, rowColumn, doubleColumn };

  uint16_t module = 0;
  uint16_t firstColumn = 0;
  uint8_t firstRow = 0;
  int8_t rowStep = 0;
  int8_t columnStep = 0;
  Format format = Format::uncabled;
};

struct alignas(2) GainCodes {
  uint8_t gain = 0;
  uint8_t pedestal = 0;
};

/// gain = gainMin + code * gainStep, and the pedestal likewise.
struct GainScale {
  float gainMin = 0, gainStep = 0, pedestalMin = 0, pedestalStep = 0;
  uint32_t rowsPerBlock = 1;
  uint32_t deadCode = 0, noisyCode = 0;  ///< pedestal codes of pixels to ignore
};

/// How chips tile a module. They are numbered from the last column to the first along the lowest rows, then back along
/// the next rows, and so on.
struct ChipGrid {
  uint16_t rows = 0, columns = 0;  ///< of one chip
  bool turned = false;             ///< by 180°, so that chip 0 has the last row and the first column
};

/// In local coordinates, from the low bound up to the high one.
struct MaskedArea {
  uint32_t module = 0;
  float lowX = 0, highX = 0, lowY = 0, highY = 0;

  [[nodiscard]] HOST_DEVICE bool contains(float x, float y, float margin = 0) const {
    return (x >= lowX - margin) & (x < highX + margin) & (y >= lowY - margin) & (y < highY + margin);
  }
};

struct PixelDetector {
  std::string id;  ///< names these conditions in recordings
  std::vector<Layer> layers;
  std::vector<Module> modules;
  std::vector<int16_t> edges;  ///< pixel edges, in pitches from the module's centre; a big pixel spans two
  std::vector<uint32_t> feds;  ///< FED ids. All chips of a module are on one FED.
  std::vector<Chip> chips;     ///< at (FED's index * kLinksPerFed + link - 1) * kChipsPerLink + chip on link - 1
  GainScale gainScale;
  std::vector<GainCodes> gains;
  Point beamSpot;
  std::vector<ChipGrid> chipGrids;  ///< for each module
  std::vector<MaskedArea> masks;    ///< by module, for hit input; the same pixels have the dead code
};

/// Where the hits of these pixels lie: a Lorentz shift from them, and perhaps beyond the module's edge.
inline MaskedArea areaOf(const PixelDetector& detector, uint32_t index, Slice rows, Slice columns) {
  const auto edge = [&](const ModuleAxis& axis, uint32_t pixel) {
    if (pixel == 0 || pixel >= axis.pixels) return pixel == 0 ? -INFINITY : INFINITY;
    return axis.lorentzShift + axis.pitch * static_cast<float>(detector.edges[axis.firstEdge + pixel]);
  };
  const Module& module = detector.modules[index];
  return {index, edge(module.x, rows.first), edge(module.x, rows.first + rows.count), edge(module.y, columns.first),
          edge(module.y, columns.first + columns.count)};
}

}  // namespace hairtrigger

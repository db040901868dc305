// Everything that can change a result, as plain data that is copied to the device. config/physics_keys.cpp gives
// each setting's key, unit, range and meaning.
#pragma once

#include <array>
#include <initializer_list>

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

struct PixelSettings {
  PerLayer electronsPerVcal{50.F, 47.F};
  PerLayer electronOffset{-670.F, -60.F};
  PerLayer minClusterCharge{2000.F, 4000.F};
};

struct LayerPair {
  uint32_t inner = 0, outer = 0;
  float maxDeltaPhi = 0.05F;
  float minInnerZ = -300, maxInnerZ = 300;
  float maxDeltaR = 100;
  bool startsTrack = true;
};
using LayerPairs = FixedList<LayerPair, kMaxLayerPairs>;

enum class Fit : uint8_t { brokenLine, riemann };

struct TrackSettings {
  LayerPairs layerPairs{{0, 1, 0.05F, -20, 20, 20}, {1, 2, 0.05F, -22, 22, 20}};
  Fit fit = Fit::brokenLine;
  uint32_t minHits = 3;
};

struct Limits {
  uint32_t digis = 1'000'000;
};

struct Settings {
  float fieldTesla = 3.8F;
  PixelSettings pixel;
  TrackSettings tracks;
  Limits limits;
};

}  // namespace hairtrigger

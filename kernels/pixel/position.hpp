// From a cluster's pixels to a position and its error.
#pragma once

#include "kernels/work.hpp"

namespace hairtrigger {

/// A cluster seen along one axis: its first and last row (or column) and the charge in them.
struct Extent {
  uint32_t first, last;
  uint32_t firstCharge, lastCharge;

  HOST_DEVICE void add(uint32_t pixel, uint32_t charge) {
    firstCharge &= ~ifBelow(pixel, first);
    first = lesser(pixel, first);
    addAfterFirst(pixel, charge);
  }

  /// For a pixel that is not before `first`.
  HOST_DEVICE void addAfterFirst(uint32_t pixel, uint32_t charge) {
    firstCharge += charge & ~ifBelow(first, pixel);
    lastCharge = (lastCharge & ~ifBelow(last, pixel)) + (charge & ~ifBelow(pixel, last));
    last = greater(pixel, last);
  }

  HOST_DEVICE void shiftDown(uint32_t pixels) {
    first -= pixels;
    last -= pixels;
  }

 private:
  /// All bits set if a < b, both being below 2^31. A branch would be mispredicted half of the time.
  HOST_DEVICE static uint32_t ifBelow(uint32_t a, uint32_t b) {
    return static_cast<uint32_t>(static_cast<int32_t>(a - b) >> 31);
  }
};

struct Coordinate {
  float position, variance;
  int16_t size;
};

/// The middle of the cluster's inner edges, moved by how the two outermost pixels share their charge.
HOST_DEVICE Coordinate locate(const Extent& extent, const ModuleAxis& axis, const Module& module,
                              const int16_t* allEdges) {
  constexpr int32_t kMaxSize = 1023;
  const int16_t* edges = allEdges + axis.firstEdge;
  const int32_t outerLow = edges[extent.first];
  const int32_t innerLow = edges[extent.first + 1];
  const int32_t innerHigh = edges[extent.last];
  const int32_t outerHigh = edges[extent.last + 1];
  const uint32_t span = extent.last - extent.first;

  const float middle = axis.lorentzShift + 0.5F * axis.pitch * static_cast<float>(innerLow + innerHigh);
  const float outerWidth = 0.5F * axis.pitch * static_cast<float>(innerLow - outerLow + outerHigh - innerHigh);
  const float pathWidth = abs(fma(module.thickness / module.originZ, axis.origin - middle, -axis.lorentzWidth));
  const float width = pickFloat((span == 1) & (pathWidth <= axis.pitch), pathWidth, outerWidth);
  const auto low = static_cast<float>(extent.firstCharge);
  const auto high = static_cast<float>(extent.lastCharge);
  const float imbalance = (high - low) / (high + low);

  const bool atEdge = (extent.first == 0) | (extent.last + 1 == axis.pixels);
  const uint32_t shape = static_cast<uint32_t>(span == 0) * lesser(static_cast<uint32_t>(outerHigh - outerLow), 2U);
  const int32_t size = lesser(8 * (outerHigh - outerLow) - static_cast<int32_t>(8 * abs(imbalance)), kMaxSize);
  return {middle + 0.5F * width * imbalance, square(select(atEdge, axis.edgeSigma, axis.sigma[shape])),
          static_cast<int16_t>(atEdge ? -size : size)};
}

HOST_DEVICE Point globalPosition(const Module& module, float xLocal, float yLocal) {
  return module.centre + xLocal * module.ex + yLocal * module.ey;
}

}  // namespace hairtrigger

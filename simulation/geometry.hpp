#pragma once

#include <cmath>

#include "kernels/pixel/detector.hpp"

namespace hairtrigger::simulation {

inline float length(Point v) { return std::sqrt(dot(v, v)); }

inline float transverse(Point v) { return std::sqrt(v.x * v.x + v.y * v.y); }

inline Point unit(Point v) { return 1 / length(v) * v; }

inline Point toLocal(const Module& module, Point v) {
  return {dot(v, module.ex), dot(v, module.ey), dot(v, module.ez)};
}

/// From the centre of the active area to its end.
inline float halfSize(const PixelDetector& detector, const ModuleAxis& axis) {
  return axis.pitch * detector.edges[axis.firstEdge + axis.pixels];
}

inline Point momentumOf(float pt, float eta, float phi) {
  return pt * Point{std::cos(phi), std::sin(phi), std::sinh(eta)};
}

}  // namespace hairtrigger::simulation

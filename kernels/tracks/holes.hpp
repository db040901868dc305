// Counts the layers where a track crosses a sensor and has no hit.
#pragma once

#include "kernels/work.hpp"

namespace hairtrigger {

struct Crossing {
  Point position, direction;
};

/// The helix after an arc of length s in the transverse plane; good while it has turned by under a radian.
HOST_DEVICE Crossing along(const Helix<float>& helix, float curvature, float s) {
  const float turn = curvature * s;
  const float forward = s * polynomial(turn * turn, 1.F, -1.F / 6, 1.F / 120, -1.F / 5040);  // sin(turn)/curvature
  const float left = s * turn * polynomial(turn * turn, 1.F / 2, -1.F / 24, 1.F / 720);  // (1 - cos(turn))/curvature
  const auto turned = [&](float u, float v, float z) {
    return Point{u * helix.cosPhi - v * helix.sinPhi, u * helix.sinPhi + v * helix.cosPhi, z};
  };
  return {turned(forward, left - helix.tip, helix.zip + s * helix.cotTheta),
          turned(1 - curvature * left, curvature * forward, helix.cotTheta)};
}

/// Whether the line passes through the sensor, at least `margin` from its edges.
HOST_DEVICE bool pierces(const Crossing& line, const Sensor& sensor, float margin) {
  // Everything is multiplied by the direction's normal component, which saves a division.
  const Point from = line.position - sensor.centre.xyz;
  const float approach = dot(line.direction, sensor.ezAndHalfY.xyz);
  const Point onPlane = approach * from - dot(from, sensor.ezAndHalfY.xyz) * line.direction;
  return (abs(dot(onPlane, sensor.exAndMaterial.xyz)) < (sensor.eyAndHalfX.w - margin) * abs(approach)) &
         (abs(dot(onPlane, sensor.eyAndHalfX.xyz)) < (sensor.ezAndHalfY.w - margin) * abs(approach));
}

/// The arc from the beam line to the middle of the layer, or 0 if the track clearly misses the layer.
HOST_DEVICE float arcTo(const LayerShape& layer, const Helix<float>& helix, float curvature) {
  const float s =
      layer.barrel ? arcLength(layer.r.middle(), curvature) : (layer.z.middle() - helix.zip) / helix.cotTheta;
  const bool inside = layer.barrel ? layer.z.contains(fma(s, helix.cotTheta, helix.zip))
                                   : s > layer.r.low && s < arcLength(layer.r.high, curvature);
  return inside && abs(curvature * s) < 1 ? s : 0;
}

/// The candidate's cost plus `weight` for each hole; the count stops once that is above `maxCost`. Only modules with
/// other hits in this event count: a silent one may be dead.
HOST_DEVICE float costWithHoles(const Context& context, const Work& work, const Candidate& candidate, float weight,
                                float maxCost) {
  const Helix<float> helix = candidate.helix;
  const float curvature = -helix.invPt * context.gevPerCm;
  const float margin = context.settings.tracks.cost.holeMargin;
  uint32_t missed = 0;
  for (uint32_t i = 0; i < context.layerCount; ++i)
    missed |= uint32_t{arcTo(context.layers[i], helix, curvature) > 0} << i;
  for (uint32_t i = 0; i < candidate.hitCount; ++i) missed &= ~(1U << work.hits[candidate.hits[i]].layer);
  uint32_t holes = 0;
  const auto cost = [&] { return candidate.cost + weight * static_cast<float>(holes); };
  for (; missed != 0 && cost() <= maxCost; missed &= missed - 1) {
    const LayerShape& layer = context.layers[lowestBit(missed)];
    const Crossing crossing = along(helix, curvature, arcTo(layer, helix, curvature));
    const Point& point = crossing.position;
    const uint32_t key =
        nearbyKey(lowestBit(missed), modulePhiBin(azimuth(point.x, point.y)), layer.alongBin(radiusOf(point), point.z));
    bool hole = false;
    for (uint32_t i = context.nearbyModules.start[key], end = context.nearbyModules.start[key + 1]; i < end; ++i) {
      const uint32_t module = context.nearbyModules.items[i];
      const Sensor sensor = loaded(context.sensors[module]);
      hole |= pierces(crossing, sensor, margin) & (work.moduleStart[module + 1] > work.moduleStart[module]);
    }
    holes += hole;
  }
  return cost();
}

}  // namespace hairtrigger

// Counts the layers where a track crosses a sensor and has no hit.
#pragma once

#include "kernels/pixel/position.hpp"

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
  const Point from = line.position - sensor.centre;
  const float approach = dot(line.direction, sensor.ez);
  const Point onPlane = approach * from - dot(from, sensor.ez) * line.direction;
  return (abs(dot(onPlane, sensor.ex)) < (sensor.halfX - margin) * abs(approach)) &
         (abs(dot(onPlane, sensor.ey)) < (sensor.halfY - margin) * abs(approach));
}

/// Only modules with other hits in this event count: a silent one may be dead.
HOST_DEVICE uint32_t countHoles(const Context& context, const Work& work, const Candidate& candidate) {
  const Helix<float>& helix = candidate.helix;
  uint32_t layersWithHits = 0;
  for (uint32_t i = 0; i < candidate.hitCount; ++i) {
    layersWithHits |= 1U << context.sensors[work.hits[candidate.hits[i]].module].layer;
  }
  const float curvature = -helix.invPt * context.gevPerCm;
  const float margin = context.settings.tracks.cost.holeMargin;
  uint32_t holes = 0;
  for (uint32_t index = 0; index < context.layerCount; ++index) {
    if ((layersWithHits >> index & 1) != 0) continue;
    const LayerShape& layer = context.layers[index];
    const float s = layer.barrel ? arcLength(0.5F * (layer.r.low + layer.r.high), curvature)
                                 : (0.5F * (layer.z.low + layer.z.high) - helix.zip) / helix.cotTheta;
    if (!(s > 0 && s < 2 * layer.r.high && abs(curvature * s) < 1)) continue;
    const Crossing crossing = along(helix, curvature, s);
    if (!(layer.barrel ? layer.z.contains(crossing.position.z) : layer.r.contains(radiusOf(crossing.position))))
      continue;
    const uint32_t key = index * kPhiBins + phiBin(azimuth(crossing.position.x, crossing.position.y));
    bool hole = false;
    for (uint32_t i = context.modulesByPhi.start[key]; i < context.modulesByPhi.start[key + 1]; ++i) {
      const uint32_t module = context.modulesByPhi.items[i];
      hole |= pierces(crossing, context.sensors[module], margin) &
              (work.moduleStart[module + 1] > work.moduleStart[module]);
    }
    holes += hole;
  }
  return holes;
}

}  // namespace hairtrigger

// Counts the layers where a track crosses a working sensor and has no hit.
#pragma once

#include "kernels/pixel/blindness.hpp"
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

/// The arc from the beam line to the middle of the layer, or 0 if the track clearly misses the layer.
HOST_DEVICE float arcTo(const LayerShape& layer, const Helix<float>& helix, float curvature) {
  const float s =
      layer.barrel ? arcLength(layer.r.middle(), curvature) : (layer.z.middle() - helix.zip) / helix.cotTheta;
  const bool inside = layer.barrel ? layer.z.contains(fma(s, helix.cotTheta, helix.zip))
                                   : s > layer.r.low && s < arcLength(layer.r.high, curvature);
  return inside && abs(curvature * s) < 1 ? s : 0;
}

/// Calls visit(module, local x, local y) for the layer's sensors that the helix crosses at least `margin` from their
/// edges. `origin` is the helix's, from the conditions' beam spot.
template <class Visit>
HOST_DEVICE void forEachSensorCrossed(const Context& context, const Helix<float>& helix, Point origin, uint32_t index,
                                      float margin, Visit visit) {
  const LayerShape& layer = context.layers[index];
  const float curvature = -helix.invPt * context.gevPerCm;
  const float arc = arcTo(layer, helix, curvature);
  if (!(arc > 0)) return;
  const auto [place, direction] = along(helix, curvature, arc);
  const Point point = place + origin;
  const uint32_t key =
      nearbyKey(index, modulePhiBin(azimuth(point.x, point.y)), layer.alongBin(radiusOf(point), point.z));
  for (uint32_t i = context.nearbyModules.start[key], end = context.nearbyModules.start[key + 1]; i < end; ++i) {
    const uint32_t module = context.nearbyModules.items[i];
    const Sensor sensor = loaded(context.sensors[module]);
    // Everything is multiplied by the direction's normal component, which saves a division for most sensors.
    const Point from = point - sensor.centre.xyz;
    const float approach = dot(direction, sensor.ezAndHalfY.xyz);
    const Point onPlane = approach * from - dot(from, sensor.ezAndHalfY.xyz) * direction;
    const float x = dot(onPlane, sensor.exAndMaterial.xyz);
    const float y = dot(onPlane, sensor.eyAndHalfX.xyz);
    if ((abs(x) < (sensor.eyAndHalfX.w - margin) * abs(approach)) &
        (abs(y) < (sensor.ezAndHalfY.w - margin) * abs(approach))) {
      visit(module, x / approach, y / approach);
    }
  }
}

/// Of the layers in which a track has no hit.
struct MissedLayers {
  uint32_t holes = 0, masked = 0;
};

/// Counts while goesOn(holes). A module with no hit in this event gives no hole: it may be dead.
template <class GoesOn>
HOST_DEVICE MissedLayers missedLayers(const Context& context, const Work& work, const Candidate& candidate,
                                      GoesOn goesOn) {
  const Helix<float> helix = candidate.helix;
  const float margin = context.settings.tracks.cost.holeMargin;
  const auto isInactive = [&](uint32_t link) { return (work.inactiveLinks[link / 32] >> link % 32 & 1) != 0; };
  uint32_t layers = 0;
  for (uint32_t i = 0; i < context.layerCount; ++i)
    layers |= uint32_t{arcTo(context.layers[i], helix, -helix.invPt * context.gevPerCm) > 0} << i;
  for (uint32_t i = 0; i < candidate.hitCount; ++i) layers &= ~(1U << work.hits[candidate.hits[i]].layer);
  MissedLayers missed;
  for (; layers != 0 && goesOn(missed.holes); layers &= layers - 1) {
    bool hole = false;
    bool masked = false;
    forEachSensorCrossed(
        context, helix, work.origin(), lowestBit(layers), margin, [&](uint32_t module, float x, float y) {
          const Blindness blindness = blindnessAt(context, module, x, y, margin, isInactive);
          hole |= (blindness == Blindness::none) & (work.moduleStart[module + 1] > work.moduleStart[module]);
          masked |= blindness == Blindness::masked;
        });
    missed.holes += hole;
    missed.masked += masked;
  }
  return missed;
}

/// The candidate's cost plus `weight` for each hole; the count stops once that is above `maxCost`.
HOST_DEVICE float costWithHoles(const Context& context, const Work& work, const Candidate& candidate, float weight,
                                float maxCost) {
  const auto cost = [&](uint32_t holes) { return candidate.cost + weight * static_cast<float>(holes); };
  return cost(missedLayers(context, work, candidate, [&](uint32_t holes) { return cost(holes) <= maxCost; }).holes);
}

}  // namespace hairtrigger

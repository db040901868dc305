// Reads and checks the hits of an event that comes as hits.
#pragma once

#include "kernels/pixel/blindness.hpp"
#include "kernels/pixel/position.hpp"

namespace hairtrigger {

struct GivenHit {
  uint32_t module;  ///< may be unknown
  Point position;
  HitDetails details;
};

HOST_DEVICE bool holds(const LayerShape& layer, Point position) {
  return layer.r.contains(radiusOf(position)) && layer.z.contains(position.z);
}

/// Gives the hit the layer's module whose sensor is nearest, if it is in the layer and any module lies that way.
HOST_DEVICE void findModule(const Context& context, uint32_t layerIndex, GivenHit& hit) {
  const LayerShape& layer = context.layers[layerIndex];
  const Point point = hit.position;
  if (!holds(layer, point)) return;
  const float r = radiusOf(point);
  const float stretch = layer.barrel ? layer.r.middle() / r : layer.z.middle() / point.z;
  if (!isFinite(stretch)) return;
  const uint32_t key =
      nearbyKey(layerIndex, modulePhiBin(azimuth(point.x, point.y)), layer.alongBin(stretch * r, stretch * point.z));
  float least = 0;
  for (uint32_t i = context.nearbyModules.start[key]; i < context.nearbyModules.start[key + 1]; ++i) {
    const Sensor sensor = loaded(context.sensors[context.nearbyModules.items[i]]);
    const Point from = point - sensor.centre.xyz;
    const float x = dot(from, sensor.exAndMaterial.xyz);
    const float y = dot(from, sensor.eyAndHalfX.xyz);
    const float distance2 = square(greater(abs(x) - sensor.eyAndHalfX.w, 0.F)) +
                            square(greater(abs(y) - sensor.ezAndHalfY.w, 0.F)) +
                            square(dot(from, sensor.ezAndHalfY.xyz));
    if (hit.module < context.moduleCount && distance2 >= least) continue;
    least = distance2;
    hit.module = context.nearbyModules.items[i];
    hit.details.xLocal = x;
    hit.details.yLocal = y;
  }
}

/// A hit on a module is placed by the conditions, as one from raw data is; its x, y and z may be from another beam spot
/// or alignment. A variance of 0 is unknown, and becomes the sensor's.
HOST_DEVICE GivenHit readHit(const Context& context, const HitColumns<In>& input, uint32_t i) {
  GivenHit hit{
      input.module[i], {}, {input.xLocal[i], input.yLocal[i], input.varXLocal[i], input.varYLocal[i], input.charge[i]}};
  const bool byLayer = input.x != nullptr && hit.module - kByLayer < context.layerCount;
  if (byLayer) {
    hit.position = Point{input.x[i], input.y[i], input.z[i]} - context.beamSpot;
    findModule(context, hit.module - kByLayer, hit);
  }
  if (hit.module >= context.moduleCount) return hit;
  const Module& module = context.modules[hit.module];
  if (!byLayer) hit.position = globalPosition(module, hit.details.xLocal, hit.details.yLocal);
  if (hit.details.varXLocal == 0) hit.details.varXLocal = square(module.x.sigma[0]);
  if (hit.details.varYLocal == 0) hit.details.varYLocal = square(module.y.sigma[0]);
  return hit;
}

/// Its module must be known.
HOST_DEVICE bool isMasked(const Context& context, const GivenHit& hit) {
  return isMasked(context, hit.module, hit.details.xLocal, hit.details.yLocal);
}

/// False for an unknown module, numbers that are not valid, or a place outside the module's layer.
HOST_DEVICE bool isPossible(const Context& context, const GivenHit& hit) {
  const Interval<float> variance{0, 100};
  return hit.module < context.moduleCount && isFinite(hit.details.xLocal) && isFinite(hit.details.yLocal) &&
         variance.contains(hit.details.varXLocal) && variance.contains(hit.details.varYLocal) &&
         holds(context.layers[context.modules[hit.module].layer], hit.position);
}

}  // namespace hairtrigger

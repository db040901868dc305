#include "kernels/tracks/blind_areas.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/pixel/position.hpp"
#include "kernels/tracks/holes.hpp"

namespace hairtrigger {
namespace {

MaskedArea areaOf(const Chip& chip, const PixelDetector& detector) {
  const auto pixels = [](int first, int step, int count) {
    const int low = std::max(step > 0 ? first : first - count + 1, 0);
    return Slice{static_cast<uint32_t>(low), static_cast<uint32_t>(count)};
  };
  return areaOf(detector, chip.module, pixels(chip.firstRow, chip.rowStep, kChipRows),
                pixels(chip.firstColumn, chip.columnStep, kChipColumns));
}

bool isWhole(const MaskedArea& area) {
  return std::isinf(area.lowX) && std::isinf(area.highX) && std::isinf(area.lowY) && std::isinf(area.highY);
}

/// Marks the working modules on a line, if it crosses masked parts of two layers.
void markAlong(const Context& context, Point point, float z0, std::vector<uint8_t>& marks) {
  const float r = radiusOf(point);
  Helix<float> line{};
  line.cosPhi = point.x / r;
  line.sinPhi = point.y / r;
  line.cotTheta = (point.z - z0) / r;
  line.zip = z0;
  uint32_t maskedLayers = 0;
  std::vector<uint32_t> working;
  for (uint32_t layer = 0; layer < context.layerCount; ++layer) {
    forEachSensorCrossed(context, line, {}, layer, 0, [&](uint32_t module, float x, float y) {
      if (isMasked(context, module, x, y)) {
        maskedLayers |= 1U << layer;
      } else {
        working.push_back(module);
      }
    });
  }
  if (countBits(maskedLayers) < 2) return;
  marks.resize(context.moduleCount);
  for (const uint32_t module : working) marks[module] = 1;
}

}  // namespace

void addBlindAreas(Context& context, const PixelDetector& detector, const Upload& upload) {
  std::vector<std::vector<BlindArea>> byModule(detector.modules.size());
  for (const MaskedArea& area : detector.masks) byModule[area.module].push_back({area, kNone});
  for (uint32_t slot = 0; slot < detector.chips.size(); ++slot) {
    const Chip& chip = detector.chips[slot];
    if (chip.format == Chip::Format::uncabled) continue;
    const BlindArea next{areaOf(chip, detector), chip.format == Chip::Format::masked ? kNone : slot / kChipsPerLink};
    std::vector<BlindArea>& areas = byModule[chip.module];
    if (next.link == kNone || areas.empty() || areas.back().link != next.link) {
      areas.push_back(next);
      continue;
    }
    MaskedArea& area = areas.back().area;  // a link's chips lie side by side
    area = {area.module, std::min(area.lowX, next.area.lowX), std::max(area.highX, next.area.highX),
            std::min(area.lowY, next.area.lowY), std::max(area.highY, next.area.highY)};
  }
  std::vector<BlindArea> all;
  std::vector<uint32_t> first{0};
  for (const auto& areas : byModule) {
    all.insert(all.end(), areas.begin(), areas.end());
    first.push_back(static_cast<uint32_t>(all.size()));
  }
  context.blindAreas = uploaded(all, upload);
  context.firstBlindArea = uploaded(first, upload);
}

std::vector<uint8_t> modulesInLineWithMasks(const Context& context, const PixelDetector& detector) {
  constexpr int kOrigins = 4;  // on each side of 0
  std::vector<uint8_t> marks;
  for (const MaskedArea& area : detector.masks) {
    if (!isWhole(area)) continue;
    const Sensor& sensor = context.sensors[area.module];
    for (const float u : {-0.9F, 0.F, 0.9F}) {
      for (const float v : {-0.9F, 0.F, 0.9F}) {
        const Point point =
            globalPosition(context.modules[area.module], u * sensor.eyAndHalfX.w, v * sensor.ezAndHalfY.w);
        for (int origin = -kOrigins; origin <= kOrigins; ++origin) {
          markAlong(context, point, context.settings.tracks.maxZip * static_cast<float>(origin) / kOrigins, marks);
        }
      }
    }
  }
  return marks;
}

}  // namespace hairtrigger

// Stores hits, sorts them into the search grid, and gives them numbers that depend on content alone.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/pixel/position.hpp"

namespace hairtrigger {

HOST_DEVICE uint32_t cellOf(const Context& context, uint32_t layer, const Hit& hit) {
  const auto along = static_cast<uint32_t>(context.layers[layer].alongBin(radiusOf(hit.position), hit.position.z));
  return layer * (kLayerCells + 1) + phiBin(hit.phi) * kAlongBins + along;
}

/// Completes the hit from `phi` on, and counts it in its module and cell.
template <class Team>
HOST_DEVICE void addHit(const Context& context, const Work& work, Hit hit) {
  const uint32_t index = Team::append(work.counters->summary.hits);
  if (index >= work.capacity.hits) return;
  hit.phi = azimuth(hit.position.x, hit.position.y);
  hit.arrivalInModule = static_cast<uint16_t>(Team::add(work.moduleStart[hit.module], 1U));
  hit.arrivalInCell = Team::add(work.grid.cellStart[cellOf(context, context.modules[hit.module].layer, hit)], 1U);
  work.hits[index] = hit;
}

/// Turns the counts of addHit into starts.
struct CountHits : Stage {
  static constexpr const char* kName = "count_hits";
  static constexpr uint32_t kThreads = 512;

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    team.forTasks(context.layerCount + 1, [&](uint32_t layer) {
      if (layer == context.layerCount) {
        team.scan(work.moduleStart, context.moduleCount);
        return;
      }
      const uint32_t count = team.scan(work.grid.cellStart + size_t{layer} * (kLayerCells + 1), kLayerCells);
      team.once([&] { work.counters->layers[layer] = {Team::add(work.counters->placedHits, count), count}; });
    });
  }
};

struct PlaceHits : Stage {
  static constexpr const char* kName = "place_hits";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    const bool ideal = context.settings.tracks.doublets.idealConditions;
    const Grid grid = work.grid;
    team.forShare(usableHits(work), [&](uint32_t index) {
      const Hit hit = work.hits[index];
      const Module& module = context.modules[hit.module];
      const uint32_t place = work.counters->layers[module.layer].first +
                             grid.cellStart[cellOf(context, module.layer, hit)] + hit.arrivalInCell;
      // Radiation breaks long clusters first on the innermost layer's inner ladders, which face the beam.
      const bool damaged = !ideal && module.layer == 0 && dot(module.ez, module.centre) < 0;
      grid.phi[place] = hit.phi;
      grid.r[place] = radiusOf(hit.position);
      grid.z[place] = hit.position.z;
      grid.size[place] = damaged ? 0 : static_cast<float>(greater<int>(hit.sizeY, 0));
      grid.hit[place] = index;
      work.byModule[work.moduleStart[hit.module] + hit.arrivalInModule] = {hit.yLocal, index};
      work.firstAtMiddle[index] = kNone;
      work.firstAtOuter[index] = kNone;
      work.bids[index] = ~uint64_t{0};
      work.taken[index] = 0;
    });
  }
};

/// The order of the output. Only hits that are equal in everything, and so interchangeable, go by their index.
HOST_DEVICE bool hitBefore(const Work& work, uint32_t first, uint32_t second) {
  const Hit& a = work.hits[first];
  const Hit& b = work.hits[second];
  if (a.module != b.module) return a.module < b.module;
  if (a.yLocal != b.yLocal) return a.yLocal < b.yLocal;
  if (a.xLocal != b.xLocal) return a.xLocal < b.xLocal;
  using Words = std::array<uint32_t, sizeof(Hit) / sizeof(uint32_t)>;
  const auto wordsA = std::bit_cast<Words>(a);
  const auto wordsB = std::bit_cast<Words>(b);
  for (size_t i = 0; i < wordsA.size() - 2; ++i) {  // the last two hold the order of arrival
    if (wordsA[i] != wordsB[i]) return wordsA[i] < wordsB[i];
  }
  return first < second;
}

HOST_DEVICE uint32_t hitNumber(const Work& work, uint32_t index) {
  const Hit& hit = work.hits[index];
  const float y = hit.yLocal;
  const uint32_t first = work.moduleStart[hit.module];
  const uint32_t end = work.moduleStart[hit.module + 1];
  uint32_t number = first;
  for (uint32_t i = first; i < end; ++i) {
    const ModuleEntry other = work.byModule[i];
    number += other.yLocal < y;
    if ((other.yLocal == y) & (other.hit != index)) number += hitBefore(work, other.hit, index);
  }
  return number;
}

}  // namespace hairtrigger

// Stores hits, and sorts them into the search grid and by module.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/pixel/position.hpp"

namespace hairtrigger {

/// Whether a module with this many hits is worth sorting.
HOST_DEVICE bool isCrowded(uint32_t hits) { return hits > 256; }

// A cell's or module's entry is one past its start. It counts hits, then holds the start, and placing the hits moves it
// to the end, which is the start of the next.

/// Calls visit(entry) for the two cells that hold the hit.
template <class Visit>
HOST_DEVICE void forEachCell(const Context& context, const Grid& grid, const Hit& hit, float r, Visit visit) {
  const auto along = static_cast<int32_t>(context.layers[hit.layer].alongBin(r, hit.position().z));
  uint32_t* entries = grid.cellsOf(hit.layer) + along + 1;
  const uint32_t bin = grid.bins.of(hit.positionAndPhi.w);
  visit(entries[grid.bins.rowStart(bin)]);
  visit(entries[grid.bins.rowStart(bin + grid.bins.count - 1)]);
}

template <class Team>
HOST_DEVICE void addHit(const Context& context, const Work& work, uint16_t module, Point position,
                        const HitDetails& details, int16_t sizeX, int16_t sizeY) {
  const uint32_t index = Team::append(work.counters->summary.hits);
  if (index >= work.capacity.hits) return;
  work.hits[index] = {{position - work.input.shift, 0}, details.varXLocal, details.varYLocal, sizeX, sizeY, module,
                      context.modules[module].layer};
  work.hitDetails[index] = details;
  Team::add(work.moduleStart[module + 1], 1U);
}

/// Gives each hit its azimuth and its errors for the fit, and counts it in its cells.
struct CountHits : Stage {
  static constexpr const char* kName = "count_hits";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    using Real = typename Team::Real;
    const HitErrorSettings& least = context.settings.tracks.hitErrors;
    const uint32_t count = usableHits(work);
    team.forShare(packsFor<Real>(count), [&](uint32_t pack) {
      Hit* hits = work.hits + pack * kLanes<Real>;
      const uint32_t filled = lesser(count - pack * kLanes<Real>, kLanes<Real>);
      const auto position =
          gatherQuad<Real>([&](uint32_t lane) -> auto& { return hits[lesser(lane, filled - 1)].positionAndPhi; }).xyz;
      const Real phi = azimuth(position.x, position.y);
      const Real r = radiusOf(position);
      for (uint32_t lane = 0; lane < filled; ++lane) {
        Hit hit = loaded(hits[lane]);
        const auto raise = [](float& variance, const PerLayer& bySize, int size) {
          variance = greater(variance, square(bySize.orLast(static_cast<uint32_t>(greater(size - 1, 0)) / 8)));
        };
        const bool barrel = context.layers[hit.layer].barrel;
        raise(hit.varX, barrel ? least.barrelX : least.diskX, hit.sizeX);
        raise(hit.varY, barrel ? least.barrelY : least.diskY, hit.sizeY);
        hit.positionAndPhi.w = laneOf(phi, lane);
        hits[lane] = hit;
        forEachCell(context, work.grid, hit, laneOf(r, lane), [](uint32_t& entry) { Team::add(entry, 1U); });
      }
    });
  }
};

/// Turns the counts of hits into starts.
struct ScanHits : Stage {
  static constexpr const char* kName = "scan_hits";
  static constexpr uint32_t kThreads = 1024;
  static constexpr uint32_t kTeamsPerMultiprocessor = 2;

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    team.forTasks(context.layerCount + 1, [&](uint32_t layer) {
      if (layer == context.layerCount) {
        team.forEach(context.moduleCount, [&](uint32_t module) {
          if (isCrowded(work.moduleStart[module + 1]) && work.hitsFit()) {
            work.crowdedModules[Team::append(work.counters->crowdedModules)] = module;
          }
        });
        team.scan(work.moduleStart + 1, context.moduleCount);
        return;
      }
      const uint32_t entries = team.scan(work.grid.cellsOf(layer) + 1, work.grid.bins.layerCells());
      team.once([&] {
        work.counters->layers[layer] = {Team::add(work.counters->placedHits, entries), entries / 2};
        if (context.hasPairInto(layer)) Team::raise(work.counters->mostMiddleHits, entries / 2);
      });
    });
  }
};

/// As in Grid::points.
HOST_DEVICE Quad<float> gridPoint(const Context& context, const Hit& hit) {
  // Radiation breaks long clusters first on the innermost layer's inner ladders, which face the beam.
  const Module& module = context.modules[hit.module];
  const bool damaged =
      !context.settings.tracks.doublets.idealConditions && hit.layer == 0 && dot(module.ez, module.centre) < 0;
  return {{hit.positionAndPhi.w, radiusOf(hit.position()), hit.position().z},
          damaged ? 0 : static_cast<float>(greater<int>(hit.sizeY, 0))};
}

struct PlaceHits : Stage {
  static constexpr const char* kName = "place_hits";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    const Grid grid = work.grid;
    team.forShare(usableHits(work), [&](uint32_t index) {
      const Hit hit = loaded(work.hits[index]);
      const float yLocal = work.hitDetails[index].yLocal;
      const uint32_t first = work.counters->layers[hit.layer].first;
      const Quad<float> point = gridPoint(context, hit);
      const uint32_t inModule = Team::add(work.moduleStart[hit.module + 1], 1U);
      forEachCell(context, grid, hit, point.xyz.y, [&](uint32_t& entry) {
        const uint32_t place = first + Team::add(entry, 1U);
        grid.points[place] = point;
        grid.hit[place] = index;
      });
      work.byModule[inModule] = index;
      work.yByModule[inModule] = yLocal;
      work.firstLink[index] = kNone;
      work.firstTriplet[index] = {{kNone, kNone, kNone, kNone}};
      work.claims[index] = {~uint64_t{0}, kNone, 0};
    });
    if constexpr (kLanes<typename Team::Real> > 1) copyToColumns<typename Team::Real>(grid, 2 * usableHits(work));
  }

 private:
  /// Only the CPU has SIMD lanes, and there an event has one team, so all hits are placed by now.
  template <class Real>
  HOST_DEVICE static void copyToColumns(const Grid& grid, uint32_t count) {
    for (uint32_t first = 0; first < count; first += kLanes<Real>) {
      const Quad<Real> points = gatherQuad<Real>([&](uint32_t lane) -> auto& { return grid.points[first + lane]; });
      points.xyz.x.store_unaligned(grid.phi + first);
      points.xyz.y.store_unaligned(grid.r + first);
      points.xyz.z.store_unaligned(grid.z + first);
      points.w.store_unaligned(grid.size + first);
    }
  }
};

}  // namespace hairtrigger

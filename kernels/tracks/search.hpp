// Proposes triplets. Only the outer doublet is formed, in the emptier layers; it points to a few cells of each inner
// layer. Doublets live in fast memory, a few middle hits at a time.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/budget.hpp"
#include "kernels/tracks/windows.hpp"

namespace hairtrigger {

struct Search : Stage {
  static constexpr const char* kName = "search";
  static constexpr uint32_t kThreads = 128;
  static constexpr uint32_t kMiddleHits = 128;  ///< in a task
  static constexpr uint32_t kQueued = 2048;

  struct alignas(8) Doublet {
    uint32_t middle, outer;
  };
  struct Shared {
    std::array<Doublet, kQueued> doublets;
    uint32_t count;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (!work.hitsFit()) return;
    Budget<Team> budget(context, work);
    for (uint32_t pair = 0; pair < context.pairs.count; ++pair) {
      const uint32_t layer = context.pairs.items[pair].inner;
      if (context.firstPairInto[layer] == context.firstPairInto[layer + 1]) continue;
      const Slice hits = work.counters->layers[layer];
      team.forTasks((hits.count + kMiddleHits - 1) / kMiddleHits, [&](uint32_t task) {
        const Slice middle{hits.first + task * kMiddleHits, lesser(kMiddleHits, hits.count - task * kMiddleHits)};
        searchFrom(team, shared, Searcher<Team>{context, work, work.grid, budget}, middle, context.pairs.items[pair]);
      });
    }
    budget.settle(team);
  }

 private:
  template <class Team>
  struct Searcher {
    const Context& context;
    const Work& work;
    const Grid grid;
    Budget<Team>& budget;

    /// Calls found(index) for each hit in one lane's window that passes test(pack of hits).
    template <class Real, class Test, class Found>
    HOST_DEVICE void scan(uint32_t layer, const Window<Real>& window, uint32_t lane, Test test, Found found) const {
      using Hits = typename Team::Real;
      const auto bin = [&](const Real& value) { return static_cast<uint32_t>(static_cast<int>(laneOf(value, lane))); };
      const uint32_t* cells = grid.cellStart + size_t{layer} * (kLayerCells + 1);
      const uint32_t firstHit = work.counters->layers[layer].first;
      const uint32_t low = bin(window.along.low);
      const uint32_t high = bin(window.along.high) + 1;
      for (uint32_t phi = bin(window.phi.low), last = bin(window.phi.high); phi <= last; ++phi) {
        const uint32_t row = phi % kPhiBins * kAlongBins;
        const uint32_t begin = firstHit + cells[row + low];
        const uint32_t end = firstHit + cells[row + high];
        if (!budget.spend(end - begin)) return;
        for (uint32_t i = begin; i < end; i += kLanes<Hits>) {
          forEachLane<Hits>(test(consecutiveHits<Hits>(grid, i)), end - i, [&](uint32_t passed) { found(i + passed); });
        }
      }
    }

    /// Looks for inner hits of `count` doublets, at most a pack of them.
    template <class Real>
    HOST_DEVICE void extend(const Doublet* doublets, uint32_t count, uint32_t middleLayer) const {
      using Hits = typename Team::Real;
      const TripletSettings& settings = context.settings.tracks.triplets;
      const auto middle = gatherHits<Real>(grid, [&](uint32_t i) { return doublets[lesser(i, count - 1)].middle; });
      const auto outer = gatherHits<Real>(grid, [&](uint32_t i) { return doublets[lesser(i, count - 1)].outer; });
      const float maxBend = settings.maxBend.orLast(middleLayer);
      for (uint32_t pair = context.firstPairInto[middleLayer]; pair < context.firstPairInto[middleLayer + 1]; ++pair) {
        const PairCuts& cuts = context.pairs.items[pair];
        const auto all = Extension<Real>::of(middle, outer, settings.maxTip.orLast(cuts.inner), context.maxCurvature);
        const Window<Real> window = all.window(cuts, context.layers[cuts.inner], maxBend);
        forEachLane<Real>(window.phi.low <= window.phi.high, count, [&](uint32_t lane) {
          const Extension<Hits> one{spread<Hits>(middle, lane), spread<Hits>(outer, lane),
                                    Hits(laneOf(all.phiSlope, lane)), Hits(laneOf(all.allowance, lane))};
          const auto test = [&](const GridHit<Hits>& inner) {
            return isAligned(inner, one.middle, one.outer, maxBend) & one.mayHold(inner);
          };
          scan(cuts.inner, window, lane, test, [&](uint32_t inner) {
            const uint32_t index = Team::append(work.counters->triplets);
            if (index >= work.capacity.triplets) return;
            work.triplets[index] = {
                inner, doublets[lane].middle, doublets[lane].outer, kNone, kNone, static_cast<uint8_t>(pair), 0, 0};
          });
        });
      }
    }
  };

  /// One lane's hit in every lane.
  template <class To, class From>
  HOST_DEVICE static GridHit<To> spread(const GridHit<From>& hits, uint32_t lane) {
    return {To(laneOf(hits.phi, lane)), To(laneOf(hits.r, lane)), To(laneOf(hits.z, lane)),
            To(laneOf(hits.size, lane))};
  }

  template <class Team>
  HOST_DEVICE static void searchFrom(Team& team, Shared& shared, const Searcher<Team>& searcher, Slice hits,
                                     const PairCuts cuts) {
    using Real = typename Team::Real;
    constexpr uint32_t kStep = kLanes<Real>;
    team.once([&] { shared.count = 0; });
    team.forEach(packsFor<Real>(hits.count), [&](uint32_t pack) {
      const uint32_t first = hits.first + pack * kStep;
      const auto middles = consecutiveHits<Real>(searcher.grid, first);
      const Window<Real> window = outerWindow(middles, cuts, searcher.context.layers[cuts.outer]);
      forEachLane<Real>(window.phi.low <= window.phi.high, hits.count - pack * kStep, [&](uint32_t lane) {
        const auto middle = spread<Real>(middles, lane);
        const auto test = [&](const GridHit<Real>& outer) { return isDoublet(middle, outer, cuts); };
        searcher.scan(cuts.outer, window, lane, test, [&](uint32_t outer) {
          const Doublet doublet{first + lane, outer};
          const uint32_t index = Team::append(shared.count);
          if (index < kQueued) [[likely]] {
            shared.doublets[index] = doublet;
          } else {
            searcher.template extend<float>(&doublet, 1, cuts.inner);
          }
        });
      });
    });
    const uint32_t queued = lesser(shared.count, kQueued);
    team.once([&] { Team::add(searcher.work.counters->doublets, uint64_t{shared.count}); });
    team.forEach(packsFor<Real>(queued), [&](uint32_t pack) {
      searcher.template extend<Real>(&shared.doublets[pack * kStep], lesser(queued - pack * kStep, kStep), cuts.inner);
    });
  }
};

}  // namespace hairtrigger

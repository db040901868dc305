// Finds triplets. Only their outer doublet is searched for, in the emptier layers; it points to a few cells of each
// inner layer. Each step fills a queue in fast memory for the next, so that warps and SIMD lanes stay full.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/budget.hpp"
#include "kernels/tracks/windows.hpp"

namespace hairtrigger {

/// An item and a hit in the grid.
struct alignas(8) Match {
  uint32_t item, hit;
};

/// The count goes on past the capacity, and the spare places take the rest of a run that crosses it.
template <uint32_t Capacity>
struct MatchQueue {
  static constexpr uint32_t kCapacity = Capacity;

  std::array<Match, Capacity + 32> matches;
  uint32_t count;
};

struct Search : Stage {
  static constexpr const char* kName = "search";
  static constexpr uint32_t kThreads = 128;
  static constexpr uint32_t kTeamsPerMultiprocessor = 8;

  struct Shared {
    MatchQueue<2048> doublets;  ///< middle hit, outer hit
    MatchQueue<1024> triplets;  ///< doublet, inner hit
    uint32_t abandoned;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (!work.hitsFit()) return;
    // Small tasks spread a lone event over the whole GPU; large ones keep the members busy.
    const uint32_t hitsPerTeam = work.counters->mostMiddleHits * context.outerPairs.count / team.teams();
    const uint32_t perTask = hitsPerTeam < 96 ? 36 : hitsPerTeam < 384 ? 64 : 128;
    Searcher<Team> searcher{team, shared, context, work};
    const uint32_t tasksPerPair = (work.counters->mostMiddleHits + perTask - 1) / perTask;
    team.forTasks(context.outerPairs.count * tasksPerPair, [&](uint32_t task) {
      const PairCuts& cuts = context.pairs.items[context.outerPairs.items[task / tasksPerPair]];
      const Slice hits = work.counters->layers[cuts.inner];
      const uint32_t done = task % tasksPerPair * perTask;
      if (done < hits.count) searcher.findDoublets({hits.first + done, lesser(perTask, hits.count - done)}, cuts);
    });
    searcher.budget.settle();
  }

 private:
  template <class Team>
  struct Searcher {
    using Real = typename Team::Real;

    Team& team;
    Shared& shared;
    const Context& context;
    const Work& work;
    TeamBudget<Team> budget{team, shared.abandoned, context, work};

    HOST_DEVICE void findDoublets(Slice middleHits, const PairCuts& cuts) {
      const auto windowOf = [&](uint32_t first, uint32_t /*filled*/, Cells<Real>& cells) {
        return OuterWindow<Real>::of(consecutiveHits<Real>(work.grid, first), cuts, work.counters->originZ,
                                     searchedLayer(context, work, cuts.outer), cells);
      };
      match(shared.doublets, middleHits, cuts.outer, cuts.outerSize, windowOf, [&](uint32_t count) {
        budget.countDoublets(count);
        for (uint32_t pair = context.firstPairInto[cuts.inner]; pair < context.firstPairInto[cuts.inner + 1]; ++pair) {
          findTriplets(count, context.pairs.items[pair], cuts);
        }
      });
    }

    HOST_DEVICE void findTriplets(uint32_t doubletCount, const PairCuts& innerCuts, const PairCuts& outerCuts) {
      const TripletSettings& settings = context.settings.tracks.triplets;
      const float maxBend = settings.maxBend.orLast(innerCuts.outer);
      const float maxTip = settings.maxTip.orLast(innerCuts.inner);
      const auto windowOf = [&](uint32_t first, uint32_t filled, Cells<Real>& cells) {
        const auto doublet = [&](uint32_t lane) { return shared.doublets.matches[first + lesser(lane, filled - 1)]; };
        return InnerWindow<Real>::of(gatherHits<Real>(work.grid, [&](uint32_t lane) { return doublet(lane).item; }),
                                     gatherHits<Real>(work.grid, [&](uint32_t lane) { return doublet(lane).hit; }),
                                     innerCuts, searchedLayer(context, work, innerCuts.inner), maxBend, maxTip,
                                     context.maxCurvature, cells);
      };
      match(shared.triplets, {0, doubletCount}, innerCuts.inner, innerCuts.innerSize, windowOf, [&](uint32_t count) {
        team.forEach(packsFor<Real>(count), [&](uint32_t pack) {
          const uint32_t first = pack * kLanes<Real>;
          confirm(first, lesser(count - first, kLanes<Real>), innerCuts, outerCuts, maxBend, maxTip);
        });
      });
    }

    /// Applies the full cuts to a pack of queued triplets, stores those that pass and lists them at their hits.
    HOST_DEVICE void confirm(uint32_t first, uint32_t filled, const PairCuts& innerCuts, const PairCuts& outerCuts,
                             float maxBend, float maxTip) const {
      const Grid& grid = work.grid;
      std::array<std::array<uint32_t, 3>, kLanes<Real>> places;
      std::array<std::array<uint32_t, 3>, kLanes<Real>> hits;
      for (uint32_t lane = 0; lane < kLanes<Real>; ++lane) {
        const auto [doublet, inner] = shared.triplets.matches[first + lesser(lane, filled - 1)];
        const auto [middle, outer] = shared.doublets.matches[doublet];
        places[lane] = {inner, middle, outer};
        hits[lane] = {grid.hit[inner], grid.hit[middle], grid.hit[outer]};
      }
      const auto gridHit = [&](uint32_t k) {
        return gatherHits<Real>(grid, [&](uint32_t lane) { return places[lane][k]; });
      };
      const auto position = [&](uint32_t k) {
        return gatherQuad<Real>([&](uint32_t lane) -> auto& { return work.hits[hits[lane][k]].positionAndPhi; }).xyz;
      };
      const GridHit<Real> inner = gridHit(0);
      const GridHit<Real> middle = gridHit(1);
      const GridHit<Real> outer = gridHit(2);
      const Circle<Real> circle(position(0), position(1), position(2));
      const Real tip = abs(circle.tip(position(0)));
      const Real curvature = abs(circle.curvature);
      const float originZ = work.counters->originZ;
      const auto passes = isDoublet(inner, middle, innerCuts, originZ) & isDoublet(middle, outer, outerCuts, originZ) &
                          isAligned(inner, middle, outer, maxBend) & (curvature <= context.maxCurvature) &
                          (tip < maxTip);
      // A three-hit fit gives this same circle, so its cuts can spare it.
      const TrackSettings& settings = context.settings.tracks;
      const uint32_t standAlone =
          laneBits((tip < settings.threeHits.maxTip) & (curvature * settings.threeHits.minPt < context.gevPerCm));
      const Real innerCos = cosThetaOf(position(1) - position(0));
      const Real outerCos = cosThetaOf(position(2) - position(1));
      forEachLane<Real>(passes, filled, [&](uint32_t lane) {
        const uint32_t index = Team::append(work.counters->triplets);
        if (index >= work.capacity.triplets) return;
        const auto [a, b, c] = hits[lane];
        const uint32_t nextAtB = Team::exchange(work.firstLink[b], 2 * index);
        const uint32_t nextAtC = Team::exchange(work.firstLink[c], 2 * index + 1);
        const uint32_t nextTriplet = Team::exchange(work.firstTriplet[b].of(laneOf(innerCos, lane)), index);
        work.links[size_t{2} * index] = {a, b, nextAtB, laneOf(innerCos, lane)};
        work.links[size_t{2} * index + 1] = {b, c, nextAtC, laneOf(outerCos, lane)};
        work.triplets[index] = {nextTriplet, innerCuts.startsTrack, (standAlone >> lane & 1) != 0, false, false};
      });
    }

    /// Queues the hits of a layer that each item's window may hold, and calls consume(count). If the queue overflows,
    /// it starts again with fewer items at a time.
    template <class Queue, class WindowOf, class Consume>
    HOST_DEVICE void match(Queue& queue, Slice items, uint32_t layer, SizeCut sizeCut, WindowOf windowOf,
                           Consume consume) {
      constexpr uint32_t kCapacity = Queue::kCapacity;
      const uint32_t layerHits = work.counters->layers[layer].count;
      for (uint32_t atOnce = items.count; items.count > 0 && !budget.abandoned();) {
        const Slice some{items.first, lesser(atOnce, items.count)};
        team.once([&] { queue.count = 0; });
        const uint32_t looked = fill(queue, some, layer, sizeCut, windowOf);
        const uint32_t count = team.agree(queue.count);
        if (count <= kCapacity) {
          budget.countSteps(looked);
          consume(count);
          items = {some.first + some.count, items.count - some.count};
          budget.endRound(2 * some.count * layerHits);
        } else if (some.count > 1) {
          atOnce = greater(some.count * (kCapacity * 3 / 4) / count, 1U);
        } else {
          budget.abandonAsCrowded();
        }
      }
    }

    /// Returns how many hits this member looked at.
    template <class Queue, class WindowOf>
    HOT_LOOP uint32_t fill(Queue& queue, Slice items, uint32_t layer, SizeCut sizeCut, WindowOf windowOf) {
      const uint32_t* starts = work.grid.cellsOf(layer);
      const uint32_t firstHit = work.counters->layers[layer].first;
      const Grid grid = work.grid;
      uint32_t looked = 0;
      const auto filledIn = [&](uint32_t pack) { return lesser(items.count - pack * kLanes<Real>, kLanes<Real>); };
      const auto aim = [&](uint32_t pack) {
        Cells<Real> cells;
        const auto windows = windowOf(items.first + pack * kLanes<Real>, filledIn(pack), cells);
        return std::pair(windows, Runs<Real>(cells, grid.bins));
      };
      team.forEachInSteps(packsFor<Real>(items.count), aim, [&](uint32_t pack, const auto& aimed) {
        const Runs<Real>& runs = aimed.second;
        forEachLane<Real>(runs.reached, filledIn(pack), [&](uint32_t lane) {
          const auto window = fromLane<Real>(aimed.first, lane);
          runs.forEach(lane, grid.bins, [&](uint32_t firstCell, uint32_t endCell) {
            const uint32_t begin = firstHit + starts[firstCell];
            const uint32_t end = firstHit + starts[endCell];
            looked += end - begin;
            scan(queue, items.first + pack * kLanes<Real> + lane, begin, end,
                 [&](uint32_t hit) { return laneBits(window.mayHold(consecutiveHits<Real>(grid, hit), sizeCut)); });
          });
        });
      });
      return looked;
    }

    /// Tests up to 32 hits before it queues any, which keeps the inner loop free of branches. An empty run may be
    /// tested too.
    template <class Queue, class Test>
    HOST_DEVICE static void scan(Queue& queue, uint32_t item, uint32_t begin, uint32_t end, Test test) {
      const auto queueAll = [&](uint32_t bits) {
        if (bits == 0) return;
        uint32_t index = Team::add(queue.count, countBits(bits));
        if (index >= Queue::kCapacity) return;
        do {
          queue.matches[index++] = {item, begin + lowestBit(bits)};
        } while ((bits &= bits - 1) != 0);
      };
      if (kLanes<Real> > 1 && end - begin <= kLanes<Real>) {
        queueAll(test(begin) & bitsBelow(end - begin));
        return;
      }
      for (; begin < end; begin += 32) {
        const uint32_t size = lesser(end - begin, 32U);
        uint32_t bits = 0;
        for (uint32_t i = 0; i < size; i += kLanes<Real>) bits |= test(begin + i) << i;
        queueAll(bits & ~0U >> (32 - size));
      }
    }
  };
};

}  // namespace hairtrigger

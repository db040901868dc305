// Finds the busiest collision before any track is known, so that the search can keep to it. Lines through the hits of
// the first layer pair meet the beam line all over; those of real tracks pile up at their collision.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/windows.hpp"

namespace hairtrigger {

struct FindOrigin : Stage {
  static constexpr const char* kName = "origin";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;
  static bool isUsed(const Context& context) { return context.settings.tracks.oneVertex.enabled; }

  static constexpr uint32_t kBins = 4096;

  struct Shared {
    std::array<uint32_t, kBins + 1> lines;  ///< by z0, and then summed up
    uint32_t samples, best;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (!work.hitsFit()) return;
    const float reach = context.settings.tracks.doublets.maxZ0;
    const float binWidth = 2 * reach / kBins;
    team.forEach(kBins, [&](uint32_t bin) { shared.lines[bin] = 0; });
    team.once([&] { shared.samples = shared.best = 0; });
    forEachLine(team, shared.samples, context.settings.tracks.layerPairs.items[0], work, [&](float z0) {
      const float bin = (z0 + reach) / binWidth;
      if (bin >= 0 && bin < kBins) Team::add(shared.lines[static_cast<uint32_t>(bin)], 1U);
    });
    team.scan(shared.lines.data(), kBins);

    constexpr float kPeakHalfWidth = 0.03F;  // cm
    const auto half = static_cast<uint32_t>(lesser(kPeakHalfWidth / binWidth, kBins / 16.F));
    const auto linesAround = [&](uint32_t bin, uint32_t bins) {
      return static_cast<float>(shared.lines[bin + bins + 1] - shared.lines[bin - bins]);
    };
    // The lines in a window, less the mean of the windows on either side; 0 where one of those is cut off.
    const uint32_t margin = 3 * half + 1;
    const auto excess = [&](uint32_t bin) {
      return bin >= margin && bin < kBins - margin ? 1.5F * linesAround(bin, half) - 0.5F * linesAround(bin, margin)
                                                   : 0;
    };
    team.forEach(kBins, [&](uint32_t bin) {
      Team::raise(shared.best, static_cast<uint32_t>(clamped(excess(bin), 0.F, 1e6F)) * kBins + bin);
    });
    if (shared.best < kBins) return;
    team.once([&] {
      // The centre of the upper half of the peak.
      const uint32_t top = shared.best % kBins;
      float sum = 0;
      float moment = 0;
      for (uint32_t bin = top - 2 * half; bin <= top + 2 * half; ++bin) {
        const float height = greater(excess(bin) - 0.5F * excess(top), 0.F);
        sum += height;
        moment = fma(height, static_cast<float>(bin) - static_cast<float>(top), moment);
      }
      work.counters->originZ = fma(static_cast<float>(top) + 0.5F + moment / sum, binWidth, -reach);
    });
  }

 private:
  /// Calls visit(z0) for the lines from a sample of the outer hits, chosen by content, to the inner hits at about
  /// their azimuth.
  template <class Team, class Visit>
  HOST_DEVICE static void forEachLine(Team& team, uint32_t& samples, const LayerPair& pair, const Work& work,
                                      Visit visit) {
    using Real = typename Team::Real;
    constexpr float kMaxTurn = 0.045F;  // rad
    const Grid grid = work.grid;
    const Slice outerHits = work.counters->layers[pair.outer];
    // Chance lines grow with the inner hits, so a denser event needs more samples for its peak to stand out.
    const uint32_t wanted = clamped(outerHits.count / 16, 1024U, 4096U);
    auto* sampled = reinterpret_cast<uint32_t*>(work.scratch);
    team.forEach(outerHits.count, [&](uint32_t i) {
      const Point point = grid.points[outerHits.first + i].xyz;
      const uint32_t digest = scrambled(std::bit_cast<uint32_t>(point.x) ^ std::bit_cast<uint32_t>(point.z) << 8);
      Team::appendIf(uint64_t{digest} * outerHits.count >> 32 < wanted, samples, sampled, outerHits.first + i);
    });
    if (samples > 2 * wanted) {  // only if thousands of hits coincide
      team.once([&] { work.counters->crowded = 1; });
      return;
    }
    const uint32_t* starts = grid.cellsOf(pair.inner);
    const uint32_t firstInner = work.counters->layers[pair.inner].first;
    team.forEach(samples, [&](uint32_t sample) {
      const GridHit<float> outer = gatherHits<float>(grid, [&](uint32_t /*lane*/) { return sampled[sample]; });
      const Runs<float> rows({true, outer.phi, kMaxTurn + kRoundingRad, {0, kAlongBins - 1}}, grid.bins);
      rows.forEach(0, grid.bins, [&](uint32_t firstCell, uint32_t endCell) {
        const uint32_t end = firstInner + starts[endCell];
        for (uint32_t first = firstInner + starts[firstCell]; first < end; first += kLanes<Real>) {
          const GridHit<Real> inner = consecutiveHits<Real>(grid, first);
          const Real z0 = fma(inner.z, Real(outer.r), -outer.z * inner.r) / (outer.r - inner.r);
          forEachLane<Real>(abs(angleBetween(inner.phi, Real(outer.phi))) < kMaxTurn, end - first,
                            [&](uint32_t lane) { visit(laneOf(z0, lane)); });
        }
      });
    });
  }
};

}  // namespace hairtrigger

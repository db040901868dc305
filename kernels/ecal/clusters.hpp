// Finds the seeds, gives each hit to the nearest seed whose window holds it, and measures the clusters.
#pragma once

#include "kernels/ecal/window.hpp"

namespace hairtrigger::ecal {

/// A seed has the highest ET in its own window.
struct FindSeeds : EcalStage<FindSeeds> {
  static constexpr const char* kName = "ecal_seeds";
  static constexpr uint32_t kThreads = 128;
  static constexpr uint32_t kTeamsPerMultiprocessor = 10;

  struct Shared {
    uint32_t beaten;
  };

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& shared, const Scene& scene) {
    const Work& work = scene.work;
    team.forTasks(work.counters->candidates, [&](uint32_t candidate) {
      const uint32_t seed = work.candidates[candidate];
      const float et = work.et[seed];
      const Window window = Window::ofSeed(scene, seed);
      team.once([&] { shared.beaten = 0; });
      window.forEachHit(team, scene, [&](uint32_t hit, float /*deltaEta*/, float /*deltaPhi*/) {
        if (work.et[hit] > et || (work.et[hit] == et && hit < seed)) Team::raise(shared.beaten, 1);
      });
      if (team.agree(shared.beaten) != 0) return;
      team.once([&] { work.seeds[Team::add(work.counters->seeds, 1U)] = seed; });
      window.forEachHit(team, scene, [&](uint32_t hit, float deltaEta, float deltaPhi) {
        const uint64_t distance = std::bit_cast<uint32_t>(square(deltaEta) + square(deltaPhi));
        Team::lower(work.claims[hit], distance << 32 | seed);
      });
    });
  }
};

struct MeasureClusters : EcalStage<MeasureClusters> {
  static constexpr const char* kName = "ecal_clusters";
  static constexpr uint32_t kThreads = 128;
  static constexpr uint32_t kTeamsPerMultiprocessor = 10;
  static constexpr int32_t kSide = 5;  ///< of the square of crystals that gives a shower's shape

  enum Sum : uint8_t { kEnergy, kEt, kEtaMoment, kPhiMoment, kCrystals, kIsolation, kSums };
  using Sums = std::array<uint64_t, kSums>;  ///< in fixed point

  struct Shared {
    Sums sums;
    std::array<float, kSide * kSide> energies, logEnergies;
  };

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& shared, const Scene& scene) {
    const Work& work = scene.work;
    team.forTasks(work.usableSeeds(), [&](uint32_t cluster) {
      const uint32_t seed = work.seeds[cluster];
      team.once([&] { shared.sums = {}; });
      const Sums own = gatherHits(team, scene, seed);
      UNROLL_ALL for (uint32_t sum = 0; sum < kSums; ++sum) team.addUp(shared.sums[sum], own[sum]);
      team.forEach(kSide * kSide, [&](uint32_t i) {
        const uint32_t hit = work.hitAt(Site(work.cell[seed]).step(rowOf(i), columnOf(i)));
        shared.energies[i] = hit != kNone && work.et[hit] > 0 ? work.hits.energy[hit] : 0;
        shared.logEnergies[i] = logarithm(greater(shared.energies[i], 1e-30F));
      });
      team.once([&] { write(shared, scene, cluster, seed); });
    });
  }

 private:
  HOST_DEVICE static int32_t rowOf(uint32_t i) { return static_cast<int32_t>(i) / kSide - kSide / 2; }
  HOST_DEVICE static int32_t columnOf(uint32_t i) { return static_cast<int32_t>(i) % kSide - kSide / 2; }

  /// Returns this member's share of the sums.
  template <class Team>
  HOST_DEVICE static Sums gatherHits(Team& team, const Scene& scene, uint32_t seed) {
    const Work& work = scene.work;
    const float cone = scene.settings.clusters.isolationCone;
    const Window own = Window::ofSeed(scene, seed);
    const Window wide{own.centre, greater(own.halfEta, cone), greater(own.halfPhi, cone)};
    Sums sums{};
    wide.forEachHit(team, scene, [&](uint32_t hit, float deltaEta, float deltaPhi) {
      const float et = work.et[hit];
      if (static_cast<uint32_t>(work.claims[hit]) == seed) {
        sums[kEnergy] += toFixed(work.hits.energy[hit]);
        sums[kEt] += toFixed(et);
        sums[kEtaMoment] += toFixed(et * deltaEta);
        sums[kPhiMoment] += toFixed(et * deltaPhi);
        sums[kCrystals] += 1;
      } else if (square(deltaEta) + square(deltaPhi) < square(cone)) {
        sums[kIsolation] += toFixed(et);
      }
    });
    return sums;
  }

  /// The spread along eta in crystals, with CMS's logarithmic weights and its nominal crystal sizes.
  HOST_DEVICE static float sigmaIetaIeta(const Shared& shared, bool barrel, const Place& place) {
    constexpr float kWeightOffset = 4.7F, kBarrelSize = 0.01745F, kEndcapSize = 0.0447F;
    float total = 0;
    for (const float energy : shared.energies) total += energy;
    const float offset = kWeightOffset - logarithm(total);
    float weights = 0, first = 0, second = 0;
    UNROLL_ALL for (uint32_t i = 0; i < kSide * kSide; ++i) {
      const float weight = greater(offset + shared.logEnergies[i], 0.F);
      const float along = barrel ? rowOf(i) : rowOf(i) * place.sinPhi + columnOf(i) * place.cosPhi;
      weights += weight;
      first += weight * along;
      second += weight * square(along);
    }
    return (barrel ? kBarrelSize : kEndcapSize) * sqrt(greater(second / weights - square(first / weights), 0.F));
  }

  HOST_DEVICE static void write(const Shared& shared, const Scene& scene, uint32_t i, uint32_t seed) {
    const Work& work = scene.work;
    const ClusterColumns<Out>& out = work.clusters;
    const Place place = scene.tables.places[work.cell[seed]];
    const float et = fromFixed(shared.sums[kEt]);
    const float energy = fromFixed(shared.sums[kEnergy]);
    float central = 0;
    for (uint32_t k = 0; k < 9; ++k) central += shared.energies[(k / 3 + 1) * kSide + k % 3 + 1];
    out.et[i] = et;
    out.energy[i] = energy;
    out.eta[i] = place.eta + fromFixed(shared.sums[kEtaMoment]) / et;
    out.phi[i] = angleBetween(place.phi + fromFixed(shared.sums[kPhiMoment]) / et, 0.F);
    out.sigmaIetaIeta[i] = sigmaIetaIeta(shared, inBarrel(work.cell[seed]), place);
    out.r9[i] = central / energy;
    out.isolation[i] = fromFixed(shared.sums[kIsolation]);
    out.time[i] = work.hits.time[seed];
    out.seed[i] = work.hits.detid[seed];
    out.flags[i] = work.hits.flags[seed];
    out.crystals[i] = static_cast<uint32_t>(shared.sums[kCrystals]);
  }
};

}  // namespace hairtrigger::ecal

// Judges each hit by its neighbours: estimates dead crystals, flags spikes, and sums what is left.
#pragma once

#include "kernels/ecal/stage.hpp"

namespace hairtrigger::ecal {

struct CleanHits : EcalStage<CleanHits> {
  static constexpr const char* kName = "ecal_clean";

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& /*shared*/, const Scene& scene) {
    const Work& work = scene.work;
    uint64_t sumEt = 0, sumEx = 0, sumEy = 0;
    team.forShare(work.counters->summary.hits, [&](uint32_t hit) {
      const uint32_t cell = work.cell[hit];
      const Place place = scene.tables.places[cell];
      const float et = usableEnergy(scene, hit, cell, place.sinTheta) * place.sinTheta;
      work.eta[hit] = place.eta;
      work.phi[hit] = place.phi;
      work.et[hit] = et;
      if (et == 0) return;
      work.claims[hit] = ~uint64_t{0};
      if (et >= scene.settings.clusters.minSeedEt) work.candidates[Team::append(work.counters->candidates)] = hit;
      sumEt += toFixed(et);
      sumEx += toFixed(et * place.cosPhi);
      sumEy += toFixed(et * place.sinPhi);
    });
    team.addUp(work.counters->sumEt, sumEt);
    team.addUp(work.counters->sumEx, sumEx);
    team.addUp(work.counters->sumEy, sumEy);
  }

 private:
  /// Completes the hit's energy and flags. Returns 0 for noise and spikes.
  HOST_DEVICE static float usableEnergy(const Scene& scene, uint32_t hit, uint32_t cell, float sinTheta) {
    const HitColumns<Out>& hits = scene.work.hits;
    if ((hits.flags[hit] & kDead) != 0) {
      hits.energy[hit] = estimate(scene, cell, sinTheta);
    } else if (inBarrel(cell) && hits.energy[hit] * sinTheta > scene.settings.spikes.minEt && isSpike(scene, hit)) {
      hits.flags[hit] |= kSpike;
      return 0;
    }
    return hits.energy[hit] > scene.settings.at(cell).minHitEnergy ? hits.energy[hit] : 0;
  }

  /// Dead crystals give 0, so this reads nothing that the stage writes.
  HOST_DEVICE static float measuredAt(const Scene& scene, uint32_t cell) {
    const uint32_t hit = holds(scene.tables.working, cell) ? scene.work.hitAt(cell) : kNone;
    return hit == kNone ? 0 : greater(scene.work.hits.energy[hit], 0.F);
  }

  /// A shower that is centred on the crystal lights its neighbours evenly; one beside it, only those on that side.
  HOST_DEVICE static float estimate(const Scene& scene, uint32_t dead, float sinTheta) {
    float sum = 0, alongRows = 0, alongColumns = 0;
    forEachNeighbour(dead, [&](uint32_t cell, int32_t rows, int32_t columns) {
      const float energy = measuredAt(scene, cell);
      sum += energy;
      alongRows += energy * rows;
      alongColumns += energy * columns;
    });
    const DeadSettings& settings = scene.settings.dead;
    if (sum * sinTheta <= settings.minShowerEt) return sum / 8;
    const float evenness = greater(1 - greater(abs(alongRows), abs(alongColumns)) / sum, 0.F);
    return settings.showerWeight * sum * evenness * sqrt(evenness);
  }

  /// A particle that hits a barrel photodiode makes an early pulse, in one crystal alone.
  HOST_DEVICE static bool isSpike(const Scene& scene, uint32_t hit) {
    const HitColumns<Out>& hits = scene.work.hits;
    if ((hits.flags[hit] & kOutOfTime) != 0 && hits.time[hit] < 0) return true;
    float cross = 0;
    bool seen = true;  // a shower could hide in a dead neighbour, or beyond the barrel's end
    forEachNeighbour(scene.work.cell[hit], [&](uint32_t cell, int32_t rows, int32_t columns) {
      if (rows != 0 && columns != 0) return;
      cross += measuredAt(scene, cell);
      seen = seen && holds(scene.tables.working, cell);
    });
    return seen && 1 - cross / hits.energy[hit] > scene.settings.spikes.maxSwissCross;
  }
};

}  // namespace hairtrigger::ecal

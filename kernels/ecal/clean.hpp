// Judges each hit by the others: flags spikes and wrong times, estimates what was not measured, and sums what is left.
#pragma once

#include "kernels/ecal/channel.hpp"
#include "kernels/ecal/spikes.hpp"

namespace hairtrigger::ecal {

struct CleanHits : EcalStage<CleanHits> {
  static constexpr const char* kName = "ecal_clean";
  using Shared = Clock::Shared;

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& shared, const Scene& scene) {
    const Work& work = scene.work;
    const Clock clock(team, shared, *work.counters);
    uint64_t sumEt = 0, sumEx = 0, sumEy = 0;
    team.forShare(work.counters->summary.hits, [&](uint32_t hit) {
      const uint32_t cell = work.cell[hit];
      const Place place = scene.tables.places[cell];
      const float et = usableEnergy(scene, clock, hit, cell, place.sinTheta) * place.sinTheta;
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
  HOST_DEVICE static float usableEnergy(const Scene& scene, const Clock& clock, uint32_t hit, uint32_t cell,
                                        float sinTheta) {
    const HitColumns<Out>& hits = scene.work.hits;
    const SpikeFinder spikes{scene, clock};
    const float measured = scene.work.measured[hit];
    if (measured == kUnmeasured) {
      hits.energy[hit] = estimate(spikes, cell, sinTheta);
    } else if ((hits.flags[hit] & kTimed) != 0) {
      applyClock(scene, clock, hit, measured * sinTheta);
    }
    if (hits.energy[hit] <= scene.settings.at(cell).minHitEnergy) return 0;
    if (!spikes.isSpike({cell, measured}, sinTheta)) return hits.energy[hit];
    hits.flags[hit] |= kSpike;
    return 0;
  }

  /// The fit gives up to 3 % of a pulse to the next crossing for each ns that it is off, while its peak hardly changes.
  HOST_DEVICE static void applyClock(const Scene& scene, const Clock& clock, uint32_t hit, float et) {
    const HitColumns<Out>& hits = scene.work.hits;
    if (clock.lateness(scene, hit) != 0) hits.flags[hit] |= kOutOfTime;
    if (!clock.shifts(hits.time[hit], et)) return;
    const Channel channel(scene, hit);
    hits.energy[hit] = channel.peakAmplitude(scene.tables) * channel.crystal->gevPerCount;
    hits.flags[hit] |= kRecovered;
  }

  /// A shower that is centred on the crystal lights its neighbours evenly; one beside it, only those on that side.
  HOST_DEVICE static float estimate(const SpikeFinder& spikes, uint32_t centre, float sinTheta) {
    // Two channels must not make a shower of a dead crystal. A real one leaves it up to 10 times what the others hold.
    constexpr float kMostOverOthers = 20;
    float sum = 0, alongRows = 0, alongColumns = 0, first = 0, second = 0;
    forEachNeighbour(centre, [&](uint32_t cell, int32_t rows, int32_t columns) {
      const float energy = spikes.measuredAt(cell);
      if (energy <= 0 || spikes.isSpike({cell, energy}, sinTheta)) return;
      sum += energy;
      alongRows += energy * rows;
      alongColumns += energy * columns;
      second = clamped(energy, second, first);
      first = greater(first, energy);
    });
    const DeadSettings& settings = spikes.scene.settings.dead;
    if (sum * sinTheta <= settings.minShowerEt) return sum / 8;
    const float evenness = greater(1 - greater(abs(alongRows), abs(alongColumns)) / sum, 0.F);
    const float others = greater(sum - first - second, 0.F);
    return lesser(settings.showerWeight * sum * evenness * sqrt(evenness), kMostOverOthers * others);
  }
};

}  // namespace hairtrigger::ecal

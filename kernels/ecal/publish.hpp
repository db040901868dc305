// Writes the ECAL's part of the result. Neighbouring threads write neighbouring rows, since a GPU's go over the bus.
#pragma once

#include "kernels/ecal/stage.hpp"

namespace hairtrigger::ecal {

struct Publish : EcalStage<Publish> {
  static constexpr const char* kName = "ecal_publish";
  static constexpr uint32_t kTeamsPerMultiprocessor = 1;

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& /*shared*/, const Scene& scene) {
    const Work& work = scene.work;
    team.forTasks(1, [&](uint32_t /*task*/) {
      const uint32_t clusters = work.usableSeeds();
      team.forEach(clusters, [&](uint32_t cluster) { work.order[rankOf(work, cluster, clusters)] = cluster; });
      team.forEach(clusters, [&](uint32_t row) { copyRow(work.outputClusters, row, work.clusters, work.order[row]); });
      team.once([&] { *work.output = outputOf(work); });
    });
    if (work.outputHits.detid == nullptr) return;
    team.forShare(work.counters->summary.hits, [&](uint32_t hit) { copyRow(work.outputHits, hit, work.hits, hit); });
  }

 private:
  template <class Columns>
  HOST_DEVICE static void copyRow(Columns to, uint32_t toRow, Columns from, uint32_t fromRow) {
    forEachColumn(
        [&](const char*, auto* target, auto* source) {
          if (target != source) target[toRow] = source[fromRow];
        },
        to, from);
  }

  HOST_DEVICE static uint32_t rankOf(const Work& work, uint32_t cluster, uint32_t clusters) {
    const float* et = work.clusters.et;
    const uint32_t* seeds = work.seeds;
    uint32_t rank = 0;
    for (uint32_t i = 0; i < clusters; ++i) {
      rank += (et[i] > et[cluster]) | ((et[i] == et[cluster]) & (seeds[i] < seeds[cluster]));
    }
    return rank;
  }

  HOST_DEVICE static Output outputOf(const Work& work) {
    const Counters& counters = *work.counters;
    Summary summary = counters.summary;
    const float x = -fromFixed(counters.sumEx);
    const float y = -fromFixed(counters.sumEy);
    summary.clusters = work.usableSeeds();
    summary.sumEt = fromFixed(counters.sumEt);
    summary.missingEt = sqrt(x * x + y * y);
    summary.missingPhi = azimuth(x, y);
    const bool dropped = summary.unknownCrystals + summary.repeatedCrystals + summary.wrongSampleCounts > 0;
    return {summary, (dropped ? bit(Flag::droppedChannels) : 0) |
                         (summary.clusters != counters.seeds ? bit(Flag::tooManyClusters) : 0)};
  }
};

}  // namespace hairtrigger::ecal

#include "kernels/ecal/layout.hpp"

#include <algorithm>

namespace hairtrigger::ecal {

Work plan(const Context& context, size_t channels, size_t samples, float room) {
  const Settings& settings = context.settings.ecal;
  Work work{};
  if (channels > settings.maxChannels || samples > size_t{kSamples} * settings.maxChannels) {
    work.flags = bit(Flag::tooManyChannels);
  } else if (channels > 0) {
    work.channels = static_cast<uint32_t>(channels);
    work.samples = static_cast<uint32_t>(samples);
    work.hitCapacity = std::min(work.channels + context.ecal.deadCount, kCells);
    work.clusterCapacity = static_cast<uint32_t>(
        std::min<double>(room * (256 + work.hitCapacity / 16.), std::min(work.hitCapacity, settings.maxClusters)));
  }
  return work;
}

size_t inputBytes(const Work& plan) {
  if (plan.channels == 0) return 0;
  return plan.channels * (sizeof(uint32_t) + sizeof(uint8_t)) + plan.samples * sizeof(uint16_t) + 3 * Arena::kAlignment;
}

void placeArrays(Work& plan, Arena& arena) {
  if (plan.channels == 0) return;
  const size_t hits = plan.hitCapacity + kMaxLanes;
  arena.place(1, plan.counters);
  arena.place(plan.channels, plan.channelStart);
  arena.place(kSetWords, plan.blocks);
  arena.placeColumns(hits, plan.hits);
  arena.place(hits, plan.cell, plan.firstSample, plan.measured, plan.eta, plan.phi, plan.et, plan.claims, plan.timed,
              plan.candidates, plan.seeds);
  arena.placeColumns(plan.clusterCapacity, plan.clusters);
  arena.place(plan.clusterCapacity, plan.order);
}

void placeOutput(Work& plan, Arena& arena, bool keepHits) {
  if (plan.channels == 0) return;
  arena.place(1, plan.output);
  arena.placeColumns(plan.clusterCapacity, plan.outputClusters);
  if (!keepHits) return;
  arena.placeColumns(plan.hitCapacity + kMaxLanes, plan.outputHits);
  // No stage reads these, so the fit writes them in place: on a GPU, they then cross the bus while it computes.
  plan.hits.outOfTime = plan.outputHits.outOfTime;
}

ResultView resultOf(const Work& work) {
  if (work.channels == 0) return {};
  const Summary summary = work.output->summary;
  return {summary, viewOf(work.outputHits, work.outputHits.detid != nullptr ? summary.hits : 0),
          viewOf(work.outputClusters, summary.clusters)};
}

uint32_t flagsOf(const Work& work) { return work.channels == 0 ? work.flags : work.output->flags; }

bool ranOutOfRoom(const Context& context, const Work& work) {
  return (flagsOf(work) & bit(Flag::tooManyClusters)) != 0 && work.clusterCapacity < context.settings.ecal.maxClusters;
}

}  // namespace hairtrigger::ecal

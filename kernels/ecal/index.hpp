// Checks the channels, and numbers the hits by cell so that nothing later depends on the order of the input.
#pragma once

#include "kernels/ecal/stage.hpp"

namespace hairtrigger::ecal {

struct IndexChannels : EcalStage<IndexChannels> {
  static constexpr const char* kName = "ecal_index";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    std::array<uint32_t, kSetWords> read, repeated, estimated;

    [[nodiscard]] HOST_DEVICE uint32_t filled(uint32_t word) const {
      return (read[word] & ~repeated[word]) | estimated[word];
    }
    [[nodiscard]] HOST_DEVICE bool readOnce(uint32_t cell) const {
      return holds(read.data(), cell) && !holds(repeated.data(), cell);
    }
  };

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& shared, const Scene& scene) {
    const Work& work = scene.work;
    const DigiColumns<In> input = work.input;
    const auto isWhole = [&](uint32_t i) { return input.sampleCount == nullptr || input.sampleCount[i] == kSamples; };
    Summary& summary = work.counters->summary;
    team.once([&] { *work.counters = {}; });
    team.forEach(kSetWords,
                 [&](uint32_t word) { shared.read[word] = shared.repeated[word] = shared.estimated[word] = 0; });
    if (input.sampleCount != nullptr) {
      team.scan(
          work.channels, [&](uint32_t i) -> uint32_t { return input.sampleCount[i]; },
          [&](uint32_t i, uint32_t before) { work.channelStart[i] = before; });
    }

    team.forEach(work.channels, [&](uint32_t i) {
      const uint32_t cell = cellOf(input.detid[i]);
      if (!isWhole(i) || !holds(scene.tables.existing, cell)) {
        Team::add(isWhole(i) ? summary.unknownCrystals : summary.wrongSampleCounts, 1U);
      } else if ((Team::setBits(shared.read[cell / 32], bitOfCell(cell)) & bitOfCell(cell)) != 0) {
        Team::setBits(shared.repeated[cell / 32], bitOfCell(cell));
      }
    });
    team.forEach(scene.tables.deadCount, [&](uint32_t i) { markIfNearHits<Team>(shared, scene.tables.dead[i]); });

    const uint32_t hits = team.scan(
        kSetWords, [&](uint32_t word) { return countBits(shared.filled(word)); },
        [&](uint32_t word, uint32_t before) { work.blocks[word] = {shared.filled(word), before}; });
    team.once([&] { summary.hits = hits; });

    const auto place = [&](uint32_t cell, uint32_t firstSample) {
      const uint32_t hit = work.hitsBefore(cell);
      work.cell[hit] = cell;
      work.firstSample[hit] = firstSample;
    };
    team.forEach(work.channels, [&](uint32_t i) {
      const uint32_t cell = cellOf(input.detid[i]);
      if (!isWhole(i)) return;
      if (shared.readOnce(cell)) place(cell, input.sampleCount != nullptr ? work.channelStart[i] : i * kSamples);
      if (holds(shared.repeated.data(), cell)) Team::add(summary.repeatedCrystals, 1U);
    });
    team.forEach(scene.tables.deadCount, [&](uint32_t i) {
      if (holds(shared.estimated.data(), scene.tables.dead[i])) place(scene.tables.dead[i], kNone);
    });
  }

 private:
  /// A dead crystal that sent nothing still gets a hit if its energy can be estimated.
  template <class Team>
  HOST_DEVICE static void markIfNearHits(Shared& shared, uint32_t dead) {
    bool near = false;
    forEachNeighbour(dead, [&](uint32_t cell, int32_t, int32_t) { near = near || shared.readOnce(cell); });
    if (near && !shared.readOnce(dead)) Team::setBits(shared.estimated[dead / 32], bitOfCell(dead));
  }
};

}  // namespace hairtrigger::ecal

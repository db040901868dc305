#include "simulation/pixel_readout.hpp"

#include <algorithm>

namespace hairtrigger::simulation {
namespace {

using Fed = PixelReadout::State::Fed;
using Code = LinkError::Code;

constexpr float kMeanNoiseCharge = 2000;  // electrons; about half pass the cut on a cluster's charge
constexpr std::array kOtherErrors{Code::nearlyFull, Code::wrongChipCount, Code::overflow,
                                  Code::wrongEvent, Code::wrongChip,      Code::wrongPixel};

uint32_t pixelAt(const PixelDetector& detector, const ModuleAxis& axis, float position) {
  const auto inner = View<int16_t>(detector.edges).subspan(axis.firstEdge + 1, axis.pixels - 1);
  return std::upper_bound(inner.begin(), inner.end(), position / axis.pitch) - inner.begin();
}

/// For one of so many items to have a fault of which an event has this mean number.
float chanceOf(float mean, size_t items) { return mean / static_cast<float>(items); }

}  // namespace

PixelReadout::PixelReadout(const PixelDetector& detector, const ReadoutFaults& faults, Random random)
    : detector_(detector), faults_(faults), encoder_(detector) {
  for (size_t index = 0; index < detector.modules.size(); ++index) {
    const Module& module = detector.modules[index];
    const ChipGrid& grid = detector.chipGrids[index];
    for (Corner chip{static_cast<uint16_t>(index)}; chip.row < module.x.pixels; chip.row += grid.rows) {
      for (chip.column = 0; chip.column < module.y.pixels; chip.column += grid.columns) {
        if (random.chance(faults.deadChips)) deadChips_.push_back(chip);
        if (random.chance(faults.noisyChips)) noisyChips_.push_back(chip);
      }
    }
  }
  for (uint32_t link = 0; link < detector.chips.size() / kChipsPerLink; ++link) {
    if (detector.chips[size_t{link} * kChipsPerLink].format == Chip::Format::uncabled) continue;
    (random.chance(faults.stuckLinks) ? stuckLinks_ : workingLinks_).push_back(link);
  }
}

PixelReadout::State PixelReadout::drawState(Random& random) const {
  const size_t feds = detector_.feds.size();
  State state{std::vector(feds, Fed::sound), std::vector<bool>(feds * kLinksPerFed), {}};
  for (size_t fed = 0; fed < feds; ++fed) {
    if (random.chance(chanceOf(faults_.corruptFeds, feds))) state.feds[fed] = Fed::corrupt;
    if (random.chance(chanceOf(faults_.staleFeds, feds))) state.feds[fed] = Fed::stale;
    if (random.chance(chanceOf(faults_.missingFeds, feds))) state.feds[fed] = Fed::missing;
  }
  for (const uint32_t link : stuckLinks_) state.errors.push_back({link, Code::stuck});
  for (const uint32_t link : workingLinks_) {
    if (random.chance(chanceOf(faults_.timeOuts, workingLinks_.size()))) state.errors.push_back({link, Code::timeOut});
  }
  for (const LinkError& error : state.errors) state.silentLinks[error.link] = true;
  for (const uint32_t link : workingLinks_) {
    if (random.chance(chanceOf(faults_.otherErrors, workingLinks_.size()))) {
      state.errors.push_back({link, kOtherErrors[random.below(kOtherErrors.size())]});
    }
    if (state.feds[link / kLinksPerFed] != Fed::sound) state.silentLinks[link] = true;
  }
  return state;
}

std::vector<NoiseHit> PixelReadout::drawNoise(Random& random) const {
  std::vector<NoiseHit> hits;
  for (const Corner& chip : noisyChips_) {
    const ChipGrid& grid = detector_.chipGrids[chip.module];
    for (uint32_t left = random.poisson(faults_.noisyPixels); left > 0; --left) {
      hits.push_back({chip.module, chip.row + random.below(grid.rows), chip.column + random.below(grid.columns),
                      random.exponential(kMeanNoiseCharge)});
    }
  }
  return hits;
}

bool PixelReadout::reads(const State& state, uint16_t module, uint32_t row, uint32_t column) const {
  const ChipGrid& grid = detector_.chipGrids[module];
  const Corner chip{module, static_cast<uint16_t>(row - row % grid.rows),
                    static_cast<uint16_t>(column - column % grid.columns)};
  const auto link = encoder_.linkOf(module, row, column);
  return !std::ranges::binary_search(deadChips_, chip) && !(link && state.silentLinks[*link]);
}

bool PixelReadout::reads(const State& state, const Crossing& crossing) const {
  const Module& module = detector_.modules[crossing.module];
  return reads(state, crossing.module, pixelAt(detector_, module.x, crossing.x),
               pixelAt(detector_, module.y, crossing.y));
}

Digis PixelReadout::read(const State& state, const Digis& digis) const {
  Digis kept;
  for (size_t i = 0; i < digis.module.size(); ++i) {
    if (!reads(state, digis.module[i], digis.row[i], digis.column[i])) continue;
    kept.module.push_back(digis.module[i]);
    kept.row.push_back(digis.row[i]);
    kept.column.push_back(digis.column[i]);
    kept.adc.push_back(digis.adc[i]);
  }
  return kept;
}

RawData PixelReadout::send(const State& state, const Digis& digis, uint32_t eventNumber,
                           const std::function<Digis()>& earlier) const {
  auto payloads = encoder_.payloads(digis, state.errors);
  auto stalePayloads =
      std::ranges::count(state.feds, Fed::stale) > 0 ? encoder_.payloads(earlier()) : decltype(payloads)();
  RawData raw;
  for (size_t fed = 0; fed < payloads.size(); ++fed) {
    if (state.feds[fed] == Fed::stale) {
      appendFragment(raw, detector_.feds[fed], eventNumber - 1, stalePayloads[fed]);
    } else if (state.feds[fed] != Fed::missing) {
      appendFragment(raw, detector_.feds[fed], eventNumber, payloads[fed], state.feds[fed] == Fed::corrupt);
    }
  }
  return raw;
}

}  // namespace hairtrigger::simulation

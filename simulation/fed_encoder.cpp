#include "simulation/fed_encoder.hpp"

#include <algorithm>

namespace hairtrigger::simulation {
namespace {

constexpr uint32_t kNoSlot = UINT32_MAX;
constexpr uint32_t kSlotsPerFed = kLinksPerFed * kChipsPerLink;
constexpr uint32_t kHeaderMarker = 0x5U << 28, kPhysicsTrigger = 1U << 24, kTrailerMarker = 0xAU << 28;
constexpr uint32_t kEventNumberMask = 0xFFFFFF;
constexpr uint32_t kFrameWords = 4;  // a header and a trailer of 64 bits each

uint32_t hitWord(const Chip& chip, uint32_t slot, int moduleRow, int moduleColumn, uint32_t adc) {
  const uint32_t row = (moduleRow - chip.firstRow) * chip.rowStep;
  const uint32_t column = (moduleColumn - chip.firstColumn) * chip.columnStep;
  const uint32_t link = slot % kSlotsPerFed / kChipsPerLink + 1, chipOnLink = slot % kChipsPerLink + 1;
  const uint32_t address = chip.format == Chip::Format::rowColumn
                               ? column << 7 | row
                               : column / 2 << 8 | (2 * (kChipRows - row) + column % 2);
  return link << 26 | chipOnLink << 21 | address << 8 | adc;
}

void appendFragment(RawData& raw, uint32_t fed, uint32_t eventNumber, std::vector<uint32_t>& payload) {
  std::ranges::sort(payload);
  if (payload.size() % 2 != 0) payload.push_back(0);
  const auto size = static_cast<uint32_t>(payload.size()) + kFrameWords;
  raw.fed.push_back(fed);
  raw.size.push_back(size);
  raw.words.insert(raw.words.end(), {fed << 8, kHeaderMarker | kPhysicsTrigger | (eventNumber & kEventNumberMask)});
  raw.words.insert(raw.words.end(), payload.begin(), payload.end());
  raw.words.insert(raw.words.end(), {0, kTrailerMarker | size / 2});
}

}  // namespace

FedEncoder::FedEncoder(const PixelDetector& detector) : detector_(detector) {
  for (const Module& module : detector.modules) {
    chipRows_ = std::max(chipRows_, (module.x.pixels + kChipRows - 1) / kChipRows);
    chipColumns_ = std::max(chipColumns_, (module.y.pixels + kChipColumns - 1) / kChipColumns);
  }
  slots_.assign(detector.modules.size() * chipRows_ * chipColumns_, kNoSlot);
  for (uint32_t slot = 0; slot < detector.chips.size(); ++slot) {
    const Chip& chip = detector.chips[slot];
    if (chip.format == Chip::Format::uncabled || chip.format == Chip::Format::masked) continue;
    slots_[placeOf(chip.module, chip.firstRow, chip.firstColumn)] = slot;
  }
}

RawData FedEncoder::encode(const Digis& digis, uint32_t eventNumber) const {
  std::vector<std::vector<uint32_t>> payloads(detector_.feds.size());
  for (size_t i = 0; i < digis.module.size(); ++i) {
    const uint32_t slot = slots_[placeOf(digis.module[i], digis.row[i], digis.column[i])];
    if (slot == kNoSlot) continue;
    payloads[slot / kSlotsPerFed].push_back(
        hitWord(detector_.chips[slot], slot, digis.row[i], digis.column[i], digis.adc[i]));
  }
  RawData raw;
  for (size_t fed = 0; fed < payloads.size(); ++fed)
    appendFragment(raw, detector_.feds[fed], eventNumber, payloads[fed]);
  return raw;
}

size_t FedEncoder::placeOf(uint32_t module, uint32_t row, uint32_t column) const {
  return (module * chipRows_ + row / kChipRows) * chipColumns_ + column / kChipColumns;
}

}  // namespace hairtrigger::simulation

#include "simulation/fed_encoder.hpp"

#include <algorithm>

namespace hairtrigger::simulation {
namespace {

constexpr uint32_t kNoSlot = UINT32_MAX;
constexpr uint32_t kSlotsPerFed = kLinksPerFed * kChipsPerLink;
constexpr uint32_t kHeaderMarker = 0x5U << 28, kPhysicsTrigger = 1U << 24, kTrailerMarker = 0xAU << 28;
constexpr uint32_t kEventNumberMask = 0xFFFFFF;
constexpr uint32_t kFrameWords = 4;  // a header and a trailer of 64 bits each
constexpr uint32_t kFailedCrc = 1U << 2;

uint32_t linkWord(uint32_t link, uint32_t chipOrCode, uint32_t data) {
  return (link % kLinksPerFed + 1) << 26 | chipOrCode << 21 | data;
}

uint32_t hitWord(const Chip& chip, uint32_t slot, int moduleRow, int moduleColumn, uint32_t adc) {
  const uint32_t row = (moduleRow - chip.firstRow) * chip.rowStep;
  const uint32_t column = (moduleColumn - chip.firstColumn) * chip.columnStep;
  const uint32_t address = chip.format == Chip::Format::rowColumn
                               ? column << 7 | row
                               : column / 2 << 8 | (2 * (kChipRows - row) + column % 2);
  return linkWord(slot / kChipsPerLink, slot % kChipsPerLink + 1, address << 8 | adc);
}

/// As CMSSW's ErrorChecker reads them.
std::vector<uint32_t> errorWords(const LinkError& error) {
  constexpr uint32_t kModuleTrailer = 30;  // with the module's state in bits 8 to 11
  const auto word = [&](uint32_t chipOrCode, uint32_t data) { return linkWord(error.link, chipOrCode, data); };
  const auto code = static_cast<uint32_t>(error.code);
  switch (error.code) {
    case LinkError::Code::timeOut:
      return {word(code, 1U << 20), word(code, 0)};
    case LinkError::Code::wrongChipCount:
      return {word(kModuleTrailer, 8U << 8)};
    case LinkError::Code::overflow:
      return {word(kModuleTrailer, 1U << 8)};
    case LinkError::Code::wrongChip:
      return {word(kChipsPerLink + 1, 0)};
    case LinkError::Code::wrongPixel:
      return {word(1, 0x1FFFU << 8)};
    default:
      return {word(code, 0)};
  }
}

}  // namespace

uint16_t bunchCrossingOf(uint32_t eventNumber) {
  constexpr uint64_t kCrossings = 3564, kStride = 1009;  // a prime, so that every crossing comes up
  return static_cast<uint16_t>(1 + eventNumber * kStride % kCrossings);
}

void appendFragment(RawData& raw, uint32_t fed, uint32_t eventNumber, std::vector<uint32_t>& payload, bool failedCrc) {
  std::ranges::sort(payload);
  if (payload.size() % 2 != 0) payload.push_back(0);
  const auto size = static_cast<uint32_t>(payload.size()) + kFrameWords;
  raw.fed.push_back(fed);
  raw.size.push_back(size);
  raw.words.insert(raw.words.end(), {uint32_t{bunchCrossingOf(eventNumber)} << 20 | fed << 8,
                                     kHeaderMarker | kPhysicsTrigger | (eventNumber & kEventNumberMask)});
  raw.words.insert(raw.words.end(), payload.begin(), payload.end());
  raw.words.insert(raw.words.end(), {failedCrc ? kFailedCrc : 0, kTrailerMarker | size / 2});
}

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

std::vector<std::vector<uint32_t>> FedEncoder::payloads(const Digis& digis, View<LinkError> errors) const {
  std::vector<std::vector<uint32_t>> words(detector_.feds.size());
  for (size_t i = 0; i < digis.module.size(); ++i) {
    const uint32_t slot = slots_[placeOf(digis.module[i], digis.row[i], digis.column[i])];
    if (slot == kNoSlot) continue;
    words[slot / kSlotsPerFed].push_back(
        hitWord(detector_.chips[slot], slot, digis.row[i], digis.column[i], digis.adc[i]));
  }
  for (const LinkError& error : errors)
    std::ranges::copy(errorWords(error), std::back_inserter(words[error.link / kLinksPerFed]));
  return words;
}

RawData FedEncoder::encode(const Digis& digis, uint32_t eventNumber) const {
  auto words = payloads(digis);
  RawData raw;
  for (size_t fed = 0; fed < words.size(); ++fed) appendFragment(raw, detector_.feds[fed], eventNumber, words[fed]);
  return raw;
}

std::optional<uint32_t> FedEncoder::linkOf(uint32_t module, uint32_t row, uint32_t column) const {
  const uint32_t slot = slots_[placeOf(module, row, column)];
  return slot == kNoSlot ? std::nullopt : std::optional(slot / kChipsPerLink);
}

size_t FedEncoder::placeOf(uint32_t module, uint32_t row, uint32_t column) const {
  return (module * chipRows_ + row / kChipRows) * chipColumns_ + column / kChipColumns;
}

}  // namespace hairtrigger::simulation

#include "kernels/pixel/fragments.hpp"

#include <algorithm>
#include <optional>

#include "kernels/pixel/decode.hpp"

namespace hairtrigger {
namespace {

/// The trigger counter and the bunch crossing, if the fragment has a header.
std::optional<uint64_t> triggerOf(View<uint32_t> fragment) {
  if (fragment.size() < 2 || bitField(fragment[1], 28, 4) != kHeaderMarker) return std::nullopt;
  return uint64_t{bitField(fragment[1], 0, 24)} << 12 | bitField(fragment[0], 20, 12);
}

/// Between equally common ones the later, since a stale FED lags.
uint64_t mostCommon(std::vector<uint64_t> values) {
  std::ranges::sort(values);
  std::pair<ptrdiff_t, uint64_t> best;
  for (auto first = values.begin(); first != values.end();) {
    const auto end = std::upper_bound(first, values.end(), *first);
    best = std::max(best, {end - first, *first});
    first = end;
  }
  return best.second;
}

/// Empties the fragments that are not of the trigger that most are of, and returns their number.
uint32_t dropStale(View<uint32_t> words, std::span<Slice> fragments) {
  std::vector<uint64_t> triggers;
  triggers.reserve(fragments.size());
  for (const Slice fragment : fragments) {
    if (const auto trigger = triggerOf(fragment.of(words))) triggers.push_back(*trigger);
  }
  if (std::ranges::adjacent_find(triggers, std::not_equal_to()) == triggers.end()) return 0;
  const uint64_t current = mostCommon(std::move(triggers));
  uint32_t stale = 0;
  for (Slice& fragment : fragments) {
    if (triggerOf(fragment.of(words)).value_or(current) == current) continue;
    fragment = {};
    ++stale;
  }
  return stale;
}

}  // namespace

FragmentFinder::FragmentFinder(const PixelDetector& detector) : expected_(detector.feds.size()) {
  for (uint32_t index = 0; index < detector.feds.size(); ++index) indexOfFed_[detector.feds[index]] = index;
  for (size_t slot = 0; slot < detector.chips.size(); ++slot) {
    if (detector.chips[slot].format >= Chip::Format::rowColumn) expected_[slot / kLinksPerFed / kChipsPerLink] = true;
  }
}

std::vector<Slice> FragmentFinder::find(const RawFragments& raw, size_t groups, FedFaults& faults) const {
  std::vector<Slice> fragments(groups, {kNone, 0});
  uint32_t first = 0;
  for (size_t i = 0; i < raw.fed.size(); first += raw.size[i++]) {
    const auto found = indexOfFed_.find(raw.fed[i]);
    if (found == indexOfFed_.end()) faults.flags |= bit(Flag::unknownFed);
    if (found == indexOfFed_.end() || !expected_[found->second] || raw.size[i] == 0) continue;
    Slice& fragment = fragments[found->second];
    const bool repeated = fragment.first != kNone;
    if (repeated) faults.flags |= bit(Flag::repeatedFed);
    fragment = {first, repeated ? 0 : raw.size[i]};
  }
  const auto feds = std::span(fragments).first(expected_.size());
  for (size_t index = 0; index < feds.size(); ++index) {
    if (feds[index].first != kNone) continue;
    feds[index] = {};
    faults.missing += expected_[index];
  }
  faults.stale = dropStale(raw.words, feds);
  faults.flags |= (faults.missing > 0 ? bit(Flag::missingFed) : 0) | (faults.stale > 0 ? bit(Flag::staleFed) : 0);
  return fragments;
}

}  // namespace hairtrigger

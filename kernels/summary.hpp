// The counts and flags of an event's pixel result.
#pragma once

#include "kernels/tracks/budget.hpp"

namespace hairtrigger {

/// Whether the mean pixel has far less charge than a chip can sense, or more than any particle leaves. The two
/// calibrations differ by a factor of about 50.
HOST_DEVICE bool hasWrongGains(const Context& context, const Counters& counters) {
  constexpr uint32_t kFewestPixels = 200;
  constexpr float kPixelsInLeastCluster = 8, kMostCharge = 100'000;
  if (counters.summary.digis < kFewestPixels) return false;
  const float mean = static_cast<float>(counters.charge * kChargeUnit) / static_cast<float>(counters.summary.digis);
  return mean * kPixelsInLeastCluster < context.settings.pixel.minClusterCharge.orLast(kMaxLayers) ||
         mean > kMostCharge;
}

/// Once the vertices are found.
HOST_DEVICE EventSummary summaryOf(const Context& context, const Work& work) {
  const Counters& counters = *work.counters;
  EventSummary summary = counters.summary;
  const auto flagIf = [&](bool raised, Flag flag) { summary.flags |= raised ? bit(flag) : 0; };
  summary.flags |= work.input.flags | counters.findings.flags;
  summary.missingFeds = work.input.missingFeds;
  summary.staleFeds = work.input.staleFeds;
  flagIf(hasWrongGains(context, counters), Flag::wrongGains);
  flagIf(summary.droppedWords > 0, Flag::droppedWords);
  flagIf(summary.duplicatePixels > 0, Flag::duplicatePixels);
  flagIf(!work.hitsFit(), Flag::tooManyHits);
  flagIf(candidatesAbandoned(context, work), Flag::searchLimit);
  flagIf(counters.accepted > work.capacity.tracks && counters.crowded == 0, Flag::tooManyTracks);
  summary.hits = usableHits(work);
  return summary;
}

/// Whether an array overflowed while no count passed its limit. More room never lowers a count.
HOST_DEVICE bool lackedRoom(const Context& context, const Work& work) {
  const Counters& counters = *work.counters;
  const Limits& limits = context.settings.limits;
  const auto overflows = [&](const Capacity& capacity) {
    return counters.summary.hits > capacity.hits || counters.triplets > capacity.triplets ||
           counters.candidates > capacity.candidates || counters.accepted > capacity.tracks ||
           chainsOverflow(context, counters, capacity);
  };
  return overflows(work.capacity) && !overflows({limits.hits, limits.triplets, limits.candidates, limits.tracks}) &&
         counters.steps <= limits.steps && counters.doublets <= limits.doublets;
}

HOST_DEVICE Verdict verdictOn(const Context& context, const Work& work) {
  constexpr uint32_t kOverflows = bit(Flag::tooManyHits) | bit(Flag::searchLimit) | bit(Flag::tooManyTracks);
  const EventSummary summary = summaryOf(context, work);
  const Findings& findings = work.counters->findings;
  return {summary, (summary.flags & kOverflows) != 0 && lackedRoom(context, work), findings.searchAgain, work.origin(),
          findings.report};
}

}  // namespace hairtrigger

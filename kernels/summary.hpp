// The counts and flags of an event's pixel result.
#pragma once

#include "kernels/tracks/budget.hpp"

namespace hairtrigger {

/// Once the vertices are found.
HOST_DEVICE EventSummary summaryOf(const Context& context, const Work& work) {
  const Counters& counters = *work.counters;
  EventSummary summary = counters.summary;
  const auto flagIf = [&](bool raised, Flag flag) { summary.flags |= raised ? bit(flag) : 0; };
  summary.flags |= work.input.flags;
  flagIf(summary.errorWords > 0, Flag::fedError);
  flagIf(summary.droppedWords > 0, Flag::droppedWords);
  flagIf(summary.duplicatePixels > 0, Flag::duplicatePixels);
  flagIf(!work.hitsFit(), Flag::tooManyHits);
  flagIf(chainsAbandoned(context, work) || counters.candidates > work.capacity.candidates, Flag::searchLimit);
  flagIf(counters.accepted > work.capacity.tracks && counters.crowded == 0, Flag::tooManyTracks);
  summary.hits = usableHits(work);
  return summary;
}

}  // namespace hairtrigger

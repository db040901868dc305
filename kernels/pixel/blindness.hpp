// Whether a place on a module can give a hit.
#pragma once

#include "kernels/context.hpp"

namespace hairtrigger {

enum class Blindness : uint8_t { none, inactive, masked };

/// Of the place, or of any within the margin. isInactive(link) tells which links are so in this event.
template <class IsInactive>
HOST_DEVICE Blindness blindnessAt(const Context& context, uint32_t module, float x, float y, float margin,
                                  IsInactive isInactive) {
  Blindness blindness = Blindness::none;
  for (uint32_t i = context.firstBlindArea[module]; i < context.firstBlindArea[module + 1]; ++i) {
    const BlindArea blind = context.blindAreas[i];
    if (!blind.area.contains(x, y, margin)) continue;
    if (blind.link == kNone) return Blindness::masked;
    if (isInactive(blind.link)) blindness = Blindness::inactive;
  }
  return blindness;
}

HOST_DEVICE bool isMasked(const Context& context, uint32_t module, float x, float y) {
  return blindnessAt(context, module, x, y, 0, [](uint32_t /*link*/) { return false; }) == Blindness::masked;
}

}  // namespace hairtrigger

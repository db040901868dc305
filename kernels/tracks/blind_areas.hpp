// Tables of where the detector may see nothing, and of where that leaves particles only two layers.
#pragma once

#include "kernels/context.hpp"

namespace hairtrigger {

/// Fills the context's blindAreas and firstBlindArea.
void addBlindAreas(Context& context, const PixelDetector& detector, const Upload& upload);

/// For each module, 1 if some lines from the beam through it cross masked modules in two other layers. Empty if there
/// is none. The context's geometry and blind areas must be on the host.
std::vector<uint8_t> modulesInLineWithMasks(const Context& context, const PixelDetector& detector);

}  // namespace hairtrigger

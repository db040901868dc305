// From the settings' layer pairs to the graph that the search walks, with the cuts of each pair.
#pragma once

#include "kernels/context.hpp"

namespace hairtrigger {

/// The context needs its settings and layers. Throws std::invalid_argument if the pairs cannot give a track.
void addLayerPairs(Context& context, const PixelDetector& detector);

}  // namespace hairtrigger

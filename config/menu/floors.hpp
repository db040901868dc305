// Objects are made only from some threshold up. A cut below that is valid, but lowering it changes nothing.
#pragma once

#include "config/config.hpp"

namespace hairtrigger {

/// Adds to the configuration's warnings for each such cut. `place` is where the requirement was written.
void warnBelowFloors(const trigger::Requirement& requirement, const std::string& place, Config& config);

/// Likewise for the threshold of the jets in HT.
void warnOfHtBelowFloor(Config& config);

}  // namespace hairtrigger

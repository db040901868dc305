// What differs between two configurations, for a person to read.
#pragma once

#include "config/config.hpp"

namespace hairtrigger {

/// The keys, paths and streams that changed, such as "menu.TrackHT" or "streams.pi0 (removed)".
std::vector<std::string> changesBetween(Config old, Config now);

}  // namespace hairtrigger

// Copies of the files of conditions that a configuration reads.
#pragma once

#include "config/config.hpp"

namespace hairtrigger {

/// Copies them into a new folder, which is not made if there are none. Returns a hash of their names and bytes.
uint64_t copyConditions(const Config& config, const std::filesystem::path& folder);

/// The configuration that reads such a copy.
Config withConditionsIn(Config config, const std::filesystem::path& folder);

}  // namespace hairtrigger

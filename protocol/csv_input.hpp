// Events from a CSV table of pixel hits, pixel digis or ECAL digis.
#pragma once

#include "protocol/input.hpp"

namespace hairtrigger {

/// The rows of an event must be together. Each of `run`, `lumi_section` and `event` is 0 if its column is missing.
std::unique_ptr<Reader> openCsv(const std::filesystem::path& path, const DamageHandler& onDamage);

}  // namespace hairtrigger

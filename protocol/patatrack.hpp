// Patatrack's raw.bin: for each event a u32 count of fragments, then each one's u32 FED id, u32 byte count and bytes.
#pragma once

#include "protocol/input.hpp"

namespace hairtrigger {

/// The family of detectors that these files are for.
inline constexpr std::string_view kPatatrackDetector = "cms";

/// The format has no magic number, but starts with a count too small to be text.
bool looksLikePatatrackRaw(std::string_view start);

/// Events are numbered from 0 in file order.
std::unique_ptr<Reader> openPatatrackRaw(const std::filesystem::path& path, const DamageHandler& onDamage);

}  // namespace hairtrigger

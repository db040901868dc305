// The daemon: input links, the pipeline and the output, with a queue between each and the next.
#pragma once

#include <stop_token>
#include <string>

#include "config/config.hpp"

namespace hairtrigger {

/// Serves until a stop is requested, then drains up to the deadline and logs the closing counts.
void serve(const Config& config, const Detector& detector, Engine& engine, const std::stop_token& stop);

}  // namespace hairtrigger

// Messages as text for a person.
#pragma once

#include "protocol/input.hpp"

namespace hairtrigger {

/// One line; a summary has further, indented ones.
std::string recordText(const Record& record);

std::string beamSpotText(const trigger::BeamSpot& spot);

}  // namespace hairtrigger

// Whether the lengths of a message's columns, its counts and its names agree, so that it is safe to use.
#pragma once

#include "protocol/message.hpp"

namespace hairtrigger {

/// The first thing that disagrees, by its name in the schema; empty if nothing does.
std::string inconsistency(const EventView& event);
std::string inconsistency(const Result& result);

}  // namespace hairtrigger

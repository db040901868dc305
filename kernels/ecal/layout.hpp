// The ECAL's part of kernels/layout.hpp.
#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/work.hpp"

namespace hairtrigger::ecal {

Work plan(const Context& context, size_t channels, size_t samples, float room);
size_t inputBytes(const Work& plan);
void placeArrays(Work& plan, Arena& arena);
void placeOutput(Work& plan, Arena& arena, bool keepHits);

ResultView resultOf(const Work& work);
uint32_t flagsOf(const Work& work);
bool ranOutOfRoom(const Context& context, const Work& work);

}  // namespace hairtrigger::ecal

// Carries on when the GPU dies.
#pragma once

#include "kernels/engine.hpp"

namespace hairtrigger {

/// An engine that is `primary` until that throws a DeviceFault. From then on, each event that has no result yet runs
/// on `spare`, which needs as many streams. `report` is told of the first fault.
std::unique_ptr<Engine> withFailover(std::unique_ptr<Engine> primary, std::unique_ptr<Engine> spare,
                                     FaultReport report);

}  // namespace hairtrigger

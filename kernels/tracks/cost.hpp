#pragma once
#include "kernels/work.hpp"
namespace hairtrigger {
struct TracksAlongBeam {
  template <class Team>
  HOST_DEVICE void fill(Team&, const Work&, uint32_t) {}
  HOST_DEVICE float cost(const CostSettings&, const Helix<float>&) const { return 0; }
};
}  // namespace hairtrigger

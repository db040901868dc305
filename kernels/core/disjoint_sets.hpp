// Union-find that a team's members may use at once. A set's root is its lowest item, whatever the order of the unions.
#pragma once

#include "kernels/core/types.hpp"

namespace hairtrigger {

template <class Team>
HOST_DEVICE uint32_t findRoot(uint32_t* parent, uint32_t item) {
  for (uint32_t above = Team::peek(parent[item]); above != item;) {
    const uint32_t next = Team::peek(parent[above]);
    if (next != above) Team::lower(parent[item], next);  // keeps long chains from costing their square
    item = above;
    above = next;
  }
  return item;
}

template <class Team>
HOST_DEVICE void unite(uint32_t* parent, uint32_t a, uint32_t b) {
  while (true) {
    a = findRoot<Team>(parent, a);
    b = findRoot<Team>(parent, b);
    const uint32_t low = a < b ? a : b;
    const uint32_t high = a < b ? b : a;
    if (a == b || Team::replaceIf(parent[high], high, low) == high) return;
  }
}

}  // namespace hairtrigger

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

/// findRoot for every item, once the unions are done. Taken in order, no item loops; taken at once, they leap-frog.
template <class Team>
HOST_DEVICE uint32_t pointToRoot(uint32_t* parent, uint32_t item) {
  uint32_t above = Team::peek(parent[item]);
  uint32_t root = Team::peek(parent[above]);
  do {
    above = root;
    Team::poke(parent[item], above);
    root = Team::peek(parent[above]);
  } while (root != above);
  return root;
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

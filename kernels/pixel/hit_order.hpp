// Gives hits numbers that depend on content alone. A hit counts those before it on its module; the hits of a crowded
// module are sorted first.
#pragma once

#include "kernels/pixel/hits.hpp"

namespace hairtrigger {

/// The order of the output. Only hits that are equal in everything, and so interchangeable, go by their index.
HOST_DEVICE bool hitBefore(const Work& work, uint32_t first, uint32_t second) {
  struct Content {
    Hit hit;
    HitDetails details;
  };
  const Content a{work.hits[first], work.hitDetails[first]};
  const Content b{work.hits[second], work.hitDetails[second]};
  if (a.hit.module != b.hit.module) return a.hit.module < b.hit.module;
  if (a.details.yLocal != b.details.yLocal) return a.details.yLocal < b.details.yLocal;
  if (a.details.xLocal != b.details.xLocal) return a.details.xLocal < b.details.xLocal;
  int order = 0;
  const auto compareBits = [&order]<class T>(const T& left, const T& right) {
    using Words = std::array<uint32_t, sizeof(T) / sizeof(uint32_t)>;
    const auto x = std::bit_cast<Words>(left);
    const auto y = std::bit_cast<Words>(right);
    for (size_t i = 0; i < x.size(); ++i) order = order != 0 ? order : (x[i] > y[i]) - (x[i] < y[i]);
  };
  compareBits(a.hit, b.hit);
  compareBits(a.details, b.details);
  return order != 0 ? order < 0 : first < second;
}

struct SortHits : Stage {
  static constexpr const char* kName = "sort_hits";
  static constexpr bool kAside = true;

  struct Shared {
    BucketSort sort;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    team.forTasks(work.counters->crowdedModules, [&](uint32_t task) {
      const uint32_t module = work.crowdedModules[task];
      const uint32_t first = work.moduleStart[module];
      const float halfLength = context.sensors[module].ezAndHalfY.w;
      shared.sort(
          team, work.moduleStart[module + 1] - first, {-halfLength, halfLength}, work.hitSorting + size_t{2} * first,
          [&](uint32_t i) { return BucketSort::Entry{work.yByModule[first + i], work.byModule[first + i]}; },
          [&](uint32_t a, uint32_t b) { return hitBefore(work, a, b); },
          [&](uint32_t rank, BucketSort::Entry entry) {
            work.yByModule[first + rank] = entry.key;
            work.byModule[first + rank] = entry.item;
          });
    });
  }
};

template <class Real>
HOST_DEVICE uint32_t hitNumber(const Work& work, uint32_t index) {
  const uint32_t module = work.hits[index].module;
  const float y = work.hitDetails[index].yLocal;
  const uint32_t first = work.moduleStart[module];
  const uint32_t end = work.moduleStart[module + 1];
  const float* others = work.yByModule;
  const auto levelAndBefore = [&](uint32_t i) {
    return others[i] == y && work.byModule[i] != index && hitBefore(work, work.byModule[i], index);
  };
  if (isCrowded(end - first)) {
    return partitionPoint(first, end, [&](uint32_t i) { return others[i] < y || levelAndBefore(i); });
  }
  uint32_t number = first;
  uint32_t level = 0;
  for (uint32_t i = first; i < end; i += kLanes<Real>) {
    const Real pack = load<Real>(others + i);
    const uint32_t filled = bitsBelow(lesser(end - i, kLanes<Real>));
    number += countLanes<Real>(pack < y, filled);
    level += countLanes<Real>(pack == y, filled);
  }
  for (uint32_t i = first; level > 1 && i < end; ++i) number += levelAndBefore(i);
  return number;
}

/// Depends on content alone, and differs even between hits in one place, which an input of hits may hold.
HOST_DEVICE uint32_t hitDigest(const Work& work, uint32_t index) {
  const Hit& hit = work.hits[index];
  uint32_t digest = std::bit_cast<uint32_t>(hit.positionAndPhi.w) ^ std::bit_cast<uint32_t>(hit.position().z) << 8;
  if (work.input.kind != Input::Kind::hits) return digest;
  const float x = work.hitDetails[index].xLocal;
  const float y = work.hitDetails[index].yLocal;
  const auto xAt = [&](uint32_t i) { return work.hitDetails[work.byModule[i]].xLocal; };
  const float* others = work.yByModule;
  const uint32_t first = work.moduleStart[hit.module];
  const uint32_t end = work.moduleStart[hit.module + 1];
  if (isCrowded(end - first)) {
    return digest + hitNumber<float>(work, index) -
           partitionPoint(first, end, [&](uint32_t i) { return others[i] < y || (others[i] == y && xAt(i) < x); });
  }
  for (uint32_t i = first; i < end; ++i) {
    if (others[i] == y && work.byModule[i] != index && xAt(i) == x) digest += hitBefore(work, work.byModule[i], index);
  }
  return digest;
}

}  // namespace hairtrigger

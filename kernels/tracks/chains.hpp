// From triplets to chains of hits: triplets that share two hits follow each other.
#pragma once

#include "kernels/tracks/fishbone.hpp"

namespace hairtrigger {

/// Stores every chain that is long enough, also those within longer ones: if a wrong hit spoils the longer chain's
/// fit, the shorter one is still there.
struct Chain : Stage {
  static constexpr const char* kName = "chain";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    Budget<Team> budget(context, work);
    team.forShare(usableTriplets<Team>(context, work), [&](uint32_t triplet) {
      const Triplet marks = work.triplets[triplet];
      if (marks.startsTrack && !marks.shadowed) follow<Team>(context, work, budget, triplet);
    });
    budget.settle(team);
  }

 private:
  using Path = std::array<uint32_t, kMaxTrackHits - 2>;  ///< triplets

  template <class Team>
  HOST_DEVICE static void store(const Context& context, const Work& work, Budget<Team>& budget, const Path& path,
                                uint32_t triplets) {
    const uint32_t length = triplets + 2;
    if (length < context.settings.tracks.minHits) return;
    const uint32_t index =
        triplets == 1 ? Team::append(work.counters->chains[3]) : Team::add(work.counters->chains[length], 1U);
    const bool late = usesLateFishbone(context);
    const bool fits = index < work.poolCapacity(length);
    uint32_t* hits = work.chainPool(length) + (fits ? size_t{index} * length : 0);
    for (uint32_t i = 0; i < length; ++i) {
      const uint32_t link = i < 2 ? 2 * path[0] : 2 * path[i - 2] + 1;
      const uint32_t hit = i == 0 ? work.links[link].from : work.links[link].to;
      if (fits) hits[i] = hit;
      if (!late || i == 0) continue;
      work.triplets[link / 2].onChain = true;
      // Pays for the late fishbone's walk.
      for (uint32_t other = work.firstLink[hit]; other != kNone && budget.spend(1);) other = work.links[other].next;
    }
  }

  /// Depth first. The layer pairs have no cycle, so the path cannot overflow.
  template <class Team>
  HOST_DEVICE static void follow(const Context& context, const Work& work, Budget<Team>& budget, uint32_t triplet) {
    const Link* links = work.links;
    const auto outerLink = [&](size_t index) { return loaded(links[2 * index + 1]); };
    Path path;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as it grows
    path[0] = triplet;
    uint32_t size = 1;
    Link last = outerLink(triplet);
    uint32_t next = work.firstTriplet[last.to].of(last.cosTheta);
    if (work.triplets[triplet].standsAlone) store<Team>(context, work, budget, path, size);
    while ((next != kNone || size > 1) && budget.spend(1)) {
      if (next == kNone) {
        next = work.triplets[path[--size]].next;
        last = outerLink(path[size - 1]);
        continue;
      }
      const Triplet other = work.triplets[next];
      if ((links[size_t{2} * next].from != last.from) | other.shadowed) {
        next = other.next;
        continue;
      }
      path[size++] = next;
      last = outerLink(next);
      next = work.firstTriplet[last.to].of(last.cosTheta);
      store<Team>(context, work, budget, path, size);
    }
  }
};

}  // namespace hairtrigger

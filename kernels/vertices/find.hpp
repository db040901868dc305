// From tracks to published vertices, and each track's vertex. As the last stage, it also writes the summary.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/summary.hpp"
#include "kernels/tracks/robust_pt.hpp"
#include "kernels/vertices/clustering.hpp"
#include "kernels/vertices/mixture.hpp"
#include "kernels/vertices/vertex_fit.hpp"

namespace hairtrigger {

struct FindVertices : Stage {
  static constexpr const char* kName = "vertices";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    BucketSort sort;
    alignas(16) std::array<std::byte, size_t{90} * 1024> arrays;
  };
  static constexpr size_t kOptionalBytes = sizeof(Shared::arrays);

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    const uint32_t count = work.counters->summary.tracks;
    // Two calls, so that the compiler knows which kind of memory each works on.
    if (offsetof(Shared, arrays) + scratchBytes(count) <= lesser(sizeof(Shared), size_t{Team::kMostSharedBytes})) {
      find(team, shared.sort, context, work, count, Scratch(shared.arrays.data()));
    } else {
      find(team, shared.sort, context, work, count, Scratch(work.scratch));
    }
    team.forEach(count, [&](uint32_t track) { work.output.tracks.vertex[track] = work.trackVertex[track]; });
    team.once([&] { *work.output.verdict = verdictOn(context, work); });
  }

 private:
  template <class Team>
  HOST_DEVICE static void find(Team& team, BucketSort& sort, const Context& context, const Work& work, uint32_t count,
                               Scratch scratch) {
    const VertexSettings& settings = context.settings.vertices;
    auto* tracks = scratch.take<BeamTrack>(count);
    auto* sources = scratch.take<Source>(count);
    // Taken twice: the sort's arrays are done with before the rest is written.
    Scratch sorting = scratch;
    auto* entries = sorting.take<BucketSort::Entry>(2 * count);
    auto* unsorted = sorting.take<Point>(count);
    const float reach = context.settings.tracks.maxZip;
    const uint32_t used = sortAlongBeam(team, sort, context, work, entries, unsorted, tracks, sources);
    const BeamTracks beam{used, tracks, scratch.take<uint32_t>(count + 1), BucketSort::Buckets({-reach, reach}),
                          sort.start.data()};
    fitAndPublish(team, settings, work, beam, sources, groupTracks(team, settings, beam, scratch), scratch);
  }

  /// Returns a bound on the clusters' numbers. Its memory is free again afterwards.
  template <class Team>
  HOST_DEVICE static uint32_t groupTracks(Team& team, const VertexSettings& settings, const BeamTracks& beam,
                                          Scratch scratch) {
    if (settings.clustering == Clustering::mixture) return MixtureClustering(settings.mixture, beam).run(team, scratch);
    if (settings.clustering != Clustering::single) return NeighbourClustering(settings, beam, scratch).run(team);
    team.forEach(beam.count, [&](uint32_t i) { beam.cluster[i] = 0; });
    return 1;
  }

  struct alignas(8) Source {
    uint32_t track;  ///< in the output
    float pt2;
  };

  HOST_DEVICE static bool takesPart(const VertexSettings& settings, const Candidate& track) {
    return track.hitCount >= settings.minHits &&
           track.quality >= (track.hitCount == 3 ? settings.threeHitQuality : Quality::tight) &&
           abs(track.helix.invPt) * settings.ptMin <= 1 &&
           square(track.helix.tip) <= square(settings.maxTipSignificance) * track.helix.varTip;
  }

  template <class Team>
  HOST_DEVICE static uint32_t sortAlongBeam(Team& team, BucketSort& sort, const Context& context, const Work& work,
                                            BucketSort::Entry* entries, Point* unsorted, BeamTrack* tracks,
                                            Source* sources) {
    constexpr float kMinVariance = 1e-8F;
    constexpr float kFitShare = 0.2F;  // the chi2 of the fit says less than that of the tip
    const VertexSettings& settings = context.settings.vertices;
    const float reach = context.settings.tracks.maxZip;
    const uint32_t count = work.counters->summary.tracks;
    team.forEach(count, [&](uint32_t track) {
      const Candidate candidate = loaded(work.candidates[work.tracks[track]]);
      const Helix<float>& helix = candidate.helix;
      work.trackVertex[track] = -1;
      const float pt = robustPt(helix, context.settings.tracks.ptMargin);
      const float misfit = fma(kFitShare, helix.chi2Ndof, square(helix.tip) / helix.varTip);
      unsorted[track] = {takesPart(settings, candidate) ? helix.zip : BucketSort::kLeftOut,
                         greater(helix.varZip * fma(settings.widening, misfit, 1.F), kMinVariance),
                         lesser(pt, settings.ptMax)};
    });
    return sort(
        team, count, {-reach, reach}, entries,
        [&](uint32_t track) { return BucketSort::Entry{unsorted[track].x, track}; },
        [](uint32_t a, uint32_t b) { return a < b; },
        [&](uint32_t rank, BucketSort::Entry entry) {
          const auto [z, variance, pt] = unsorted[entry.item];
          tracks[rank] = {z, variance, 1 / variance, sqrt(1 / variance)};
          sources[rank] = {entry.item, square(pt)};
        });
  }

  template <class Team>
  HOST_DEVICE static void fitAndPublish(Team& team, const VertexSettings& settings, const Work& work,
                                        const BeamTracks& beam, const Source* sources, uint32_t clusters,
                                        Scratch& scratch) {
    auto* members = scratch.take<Member>(beam.count);
    auto* places = scratch.take<uint32_t>(beam.count);
    auto* start = scratch.take<uint32_t>(clusters + 1);  // of each cluster's members
    auto* first = scratch.take<uint32_t>(clusters);      // of its tracks
    auto* slot = scratch.take<uint32_t>(clusters);       // of its two vertices
    const auto forEachMember = [&](auto body) {
      team.forEach(beam.count, [&](uint32_t i) {
        if (beam.cluster[i] != kNone) body(i, beam.cluster[i]);
      });
    };
    team.forEach(clusters, [&](uint32_t cluster) {
      start[cluster] = 0;
      first[cluster] = kNone;
    });
    forEachMember([&](uint32_t i, uint32_t cluster) {
      Team::add(start[cluster], 1U);
      Team::lower(first[cluster], i);
    });
    team.scan(start, clusters);
    const auto sizeOf = [&](uint32_t cluster) { return start[cluster + 1] - start[cluster]; };
    const uint32_t fewest = settings.fit == VertexFit::patatrack ? 1 : 2;  // tracks of a vertex
    const auto slots = team.scan(
        clusters, [&](uint32_t cluster) { return sizeOf(cluster) < fewest ? 0 : lesser(sizeOf(cluster), 2U); },
        [&](uint32_t cluster, uint32_t before) { slot[cluster] = before; });
    // In a small cluster each member counts those before it; a large one is worth a scan by the whole team.
    constexpr uint32_t kLargeCluster = 1024;
    const auto isLarge = [&](uint32_t cluster) { return sizeOf(cluster) > kLargeCluster; };
    const auto enlist = [&](uint32_t i, uint32_t place) {
      members[place] = {beam.tracks[i].z, beam.tracks[i].weight, sources[i].pt2, 0};
      places[i] = place;
    };
    forEachMember([&](uint32_t i, uint32_t cluster) {
      if (isLarge(cluster)) return;
      uint32_t place = start[cluster];
      for (size_t j = first[cluster]; j < i; ++j) place += beam.cluster[j] == cluster;
      enlist(i, place);
    });
    // A large cluster holds at least one of these places.
    for (uint32_t place = kLargeCluster; place < start[clusters]; place += kLargeCluster) {
      const uint32_t cluster = partitionPoint(0, clusters, [&](uint32_t k) { return start[k + 1] <= place; });
      if (!isLarge(cluster)) continue;
      team.scan(
          beam.count, [&](uint32_t i) { return uint32_t{beam.cluster[i] == cluster}; },
          [&](uint32_t i, uint32_t before) {
            if (beam.cluster[i] == cluster) enlist(i, start[cluster] + before);
          });
      place = start[cluster + 1] - 1;
    }

    auto* vertices = scratch.take<Vertex>(slots);
    team.forEach(clusters, [&](uint32_t cluster) {
      if (sizeOf(cluster) < fewest) return;
      const auto [lower, upper] = ClusterFit(members + start[cluster], sizeOf(cluster), settings).run();
      vertices[slot[cluster]] = lower;
      if (sizeOf(cluster) > 1) vertices[slot[cluster] + 1] = upper;
    });
    team.forEach(slots, [&](uint32_t own) { publish<Team>(work, {vertices, slots}, own); });
    forEachMember([&](uint32_t i, uint32_t cluster) {
      const uint32_t part = members[places[i]].part;
      if (sizeOf(cluster) < fewest || part == Member::kOutlier) return;
      work.trackVertex[sources[i].track] = vertices[slot[cluster] + part].number;
    });
  }

  template <class Team>
  HOST_DEVICE static void publish(const Work& work, std::span<Vertex> vertices, uint32_t own) {
    Vertex& vertex = vertices[own];
    if (vertex.tracks == 0) return;
    const float sumPt2 = vertex.sumPt2;
    int32_t rank = 0;
    for (uint32_t other = 0; other < vertices.size(); ++other) {
      const float sum = vertices[other].sumPt2;
      rank += (sum > sumPt2) | ((sum == sumPt2) & (other < own));
    }
    vertex.number = rank;
    const VertexColumns<Out> out = work.output.vertices;
    out.z[rank] = vertex.z;
    out.weight[rank] = vertex.weight;
    out.chi2[rank] = vertex.chi2;
    out.ndof[rank] = static_cast<int32_t>(vertex.tracks) - 1;
    out.sumPt2[rank] = sumPt2;
    Team::append(work.counters->summary.vertices);
  }
};

}  // namespace hairtrigger

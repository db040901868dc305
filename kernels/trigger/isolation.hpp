// The sum of the robust pT of the tracks around an object.
#pragma once

#include "kernels/trigger/index_list.hpp"
#include "kernels/trigger/menu.hpp"
#include "kernels/trigger/track_list.hpp"

namespace hairtrigger::trigger {

class Isolation {
 public:
  Isolation(const IsolationSettings& settings, const TrackSettings& tracks)
      : settings_(settings), all_(tracks), nearLeading_(tracks) {}

  /// Most objects come from the leading vertex, so the tracks near that get a short list of their own.
  void startEvent(const ResultView& result) {
    all_.takeFirst(result.tracks, countFrom(result.tracks.pt, settings_.minTrackPt));
    leadingZ_ = result.vertices.z.empty() ? 0 : result.vertices.z.front();
    chosen_.resize(0);
    for (uint32_t i = 0; i < all_.count; i += kMaxLanes) {
      const uint32_t near = laneBits(abs(load<Pack>(&all_.zip[i]) - leadingZ_) <= 2 * settings_.maxDeltaZ);
      chosen_.appendLanes(i, near & bitsBelow(lesser(all_.count - i, kMaxLanes)));
    }
    nearLeading_.take(result.tracks, chosen_.view());
  }

  /// From tracks near z. The inner cone leaves out the object's own track.
  [[nodiscard]] float around(float eta, float phi, float z) const {
    const TrackList& tracks = abs(z - leadingZ_) < 0.9F * settings_.maxDeltaZ ? nearLeading_ : all_;
    Pack sums(0.F);
    for (uint32_t i = 0; i < tracks.count; i += kMaxLanes) {
      const Pack distance2 = tracks.deltaR2From(i, eta, phi);
      const auto near = (distance2 > square(settings_.innerCone)) & (distance2 <= square(settings_.cone)) &
                        (abs(load<Pack>(&tracks.zip[i]) - z) <= settings_.maxDeltaZ);
      sums += select(near, load<Pack>(&tracks.pt[i]), Pack(0.F));
    }
    float sum = 0;
    for (uint32_t lane = 0; lane < kMaxLanes; ++lane) sum += laneOf(sums, lane);
    return sum;
  }

 private:
  IsolationSettings settings_;
  float leadingZ_ = 0;
  TrackList all_, nearLeading_;
  IndexList chosen_;
};

}  // namespace hairtrigger::trigger

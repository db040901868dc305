// Jets of the leading vertex's tracks. The hardest track that is left takes all others in a cone around it, which for
// separate jets is what anti-kT does, in time that grows with tracks times jets.
#pragma once

#include "kernels/trigger/index_list.hpp"
#include "kernels/trigger/menu.hpp"
#include "kernels/trigger/table.hpp"
#include "kernels/trigger/track_list.hpp"

namespace hairtrigger::trigger {

class JetFinder {
 public:
  JetFinder(const JetSettings& settings, const TrackSettings& tracks) : settings_(settings), left_(tracks) {}

  /// Valid until the next call.
  JetColumns<View> find(const ResultView& result) {
    jets_.clear();
    if (result.vertices.z.empty()) return {};
    takeTracks(result.tracks, result.vertices.z.front());
    for (uint32_t seed = 0; seed < left_.count && result.tracks.pt[chosen_.view()[seed]] >= settings_.minSeedPt;
         ++seed) {
      if (std::isnan(left_.eta[seed])) continue;
      const Jet jet = takeCone(seed);
      if (jet.pt >= settings_.minPt) jets_.insert(jet, &Jet::pt);
    }
    return jets_.columns();
  }

  [[nodiscard]] float ht(const JetColumns<View>& jets) const {
    float sum = 0;
    for (size_t i = 0; i < jets.pt.size() && jets.pt[i] >= settings_.htMinPt; ++i) {
      if (abs(jets.eta[i]) <= settings_.htMaxEta) sum += jets.pt[i];
    }
    return sum;
  }

 private:
  using Jet = JetColumns<Value>;

  /// Tracks of no vertex count if they are near it, since those of a b hadron often have none.
  void takeTracks(const TrackColumns<View>& tracks, float z) {
    chosen_.resize(0);
    const auto choose = [&]<class Real>(uint32_t first, Real /*kind*/) {
      const Real vertex = gather<Real>([&](uint32_t lane) { return to_float(tracks.vertex[first + lane]); });
      const uint32_t near = laneBits(abs(load<Real>(&tracks.zip[first]) - z) <= settings_.maxDeltaZ);
      chosen_.appendLanes(first, laneBits(vertex == 0.F) | (laneBits(vertex < 0.F) & near));
    };
    uint32_t next = 0;
    for (; next + kMaxLanes <= tracks.pt.size(); next += kMaxLanes) choose(next, Pack());
    for (; next < tracks.pt.size(); ++next) choose(next, float());
    left_.take(tracks, chosen_.view());
    for (size_t i = 0; i < left_.count; ++i) left_.pt[i] = lesser(left_.pt[i], settings_.maxTrackPt);
  }

  Jet takeCone(uint32_t seed) {
    const float eta = left_.eta[seed], phi = left_.phi[seed];
    Jet sums{};
    for (uint32_t first = seed; first < left_.count; first += kMaxLanes) {
      forEachLane<Pack>(left_.deltaR2From(first, eta, phi) <= square(settings_.cone), kMaxLanes, [&](uint32_t lane) {
        const uint32_t i = first + lane;
        sums.pt += left_.pt[i];
        sums.eta += left_.pt[i] * (left_.eta[i] - eta);
        sums.phi += left_.pt[i] * angleBetween(left_.phi[i], phi);
        ++sums.tracks;
        left_.eta[i] = kUnknown;
      });
    }
    return {sums.pt, eta + sums.eta / sums.pt, angleBetween(phi + sums.phi / sums.pt, 0.F), sums.tracks};
  }

  JetSettings settings_;
  IndexList chosen_;
  TrackList left_;  ///< a track that is taken loses its eta
  Table<JetColumns> jets_;
};

}  // namespace hairtrigger::trigger

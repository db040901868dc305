// Some of an event's tracks, laid out to be read in packs.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/settings.hpp"
#include "kernels/tracks/robust_pt.hpp"
#include "kernels/trigger/angles.hpp"
#include "kernels/trigger/objects.hpp"

namespace hairtrigger::trigger {

/// The rest of the last pack has an eta that is near nothing.
struct TrackList {
  float ptMargin;
  std::vector<float> pt, eta, phi, zip;  ///< pt is the robust one, so it need not fall
  uint32_t count = 0;

  explicit TrackList(const TrackSettings& settings) : ptMargin(settings.ptMargin) {}

  void resize(size_t tracks) {
    count = static_cast<uint32_t>(tracks);
    if (pt.size() < tracks + kMaxLanes) {
      for (auto* column : {&pt, &eta, &phi, &zip}) column->resize(tracks + kMaxLanes);
    }
    storeLanes(&eta[tracks], Pack(kUnknown));
  }

  void takeFirst(const TrackColumns<View>& tracks, size_t first) {
    resize(first);
    for (size_t i = 0; i < first; ++i) pt[i] = robustPtOf(tracks, i);
    std::copy_n(tracks.eta.begin(), first, eta.begin());
    std::copy_n(tracks.phi.begin(), first, phi.begin());
    std::copy_n(tracks.zip.begin(), first, zip.begin());
  }

  void take(const TrackColumns<View>& tracks, View<uint32_t> chosen) {
    resize(chosen.size());
    for (size_t i = 0; i < chosen.size(); ++i) {
      pt[i] = robustPtOf(tracks, chosen[i]);
      eta[i] = tracks.eta[chosen[i]];
      phi[i] = tracks.phi[chosen[i]];
      zip[i] = tracks.zip[chosen[i]];
    }
  }

  /// Of the pack of tracks from `first`.
  [[nodiscard]] Pack deltaR2From(uint32_t first, float axisEta, float axisPhi) const {
    return deltaR2(load<Pack>(&eta[first]), load<Pack>(&phi[first]), Pack(axisEta), Pack(axisPhi));
  }

 private:
  [[nodiscard]] float robustPtOf(const TrackColumns<View>& tracks, size_t i) const {
    return robustPt(Curvature{to_float(int32_t{tracks.charge[i]}) / tracks.pt[i], square(tracks.sigmaInvPt[i]),
                              tracks.tip[i], square(tracks.sigmaTip[i]), tracks.covTipInvPt[i]},
                    ptMargin);
  }
};

}  // namespace hairtrigger::trigger

// The hits around a place in eta and phi, in the barrel and the endcaps alike.
#pragma once

#include "kernels/ecal/stage.hpp"

namespace hairtrigger::ecal {

struct Window {
  Place centre;
  float halfEta, halfPhi;

  /// That in which a seed gathers: narrow in eta, and long in phi, along which the field spreads bremsstrahlung.
  HOST_DEVICE static Window ofSeed(const Scene& scene, uint32_t seed) {
    const ClusterSettings& settings = scene.settings.clusters;
    const Place centre = scene.tables.places[scene.work.cell[seed]];
    const float half = settings.halfWidth * centre.pitch;
    return {centre, half, greater(half, settings.maxDeltaPhi)};
  }

  /// The team shares out visit(hit, deltaEta, deltaPhi) for the usable hits inside, and waits.
  template <class Team, class Visit>
  HOST_DEVICE void forEachHit(Team& team, const Scene& scene, Visit visit) const {
    using Real = typename Team::Real;
    const Work& work = scene.work;
    const Window nominal{centre, halfEta + scene.tables.displacement, halfPhi + scene.tables.displacement};
    const Interval<uint32_t> barrel = hitsIn(work, nominal.barrelRows(), 0, kBarrelRows, kBarrelColumns);
    const Interval<uint32_t> endcap =
        hitsIn(work, nominal.endcapRows(), endcapCell(centre.eta > 0, 0, 0), kEndcapSide, kEndcapSide);
    const uint32_t barrelPacks = packsFor<Real>(barrel.high - barrel.low);
    const float *eta = work.eta, *phi = work.phi, *et = work.et;
    team.forEach(barrelPacks + packsFor<Real>(endcap.high - endcap.low), [&](uint32_t pack) {
      const bool ofBarrel = pack < barrelPacks;
      const uint32_t first =
          ofBarrel ? barrel.low + pack * kLanes<Real> : endcap.low + (pack - barrelPacks) * kLanes<Real>;
      const Real deltaEta = load<Real>(eta + first) - centre.eta;
      const Real deltaPhi = angleBetween(load<Real>(phi + first), Real(centre.phi));
      forEachLane<Real>((abs(deltaEta) <= halfEta) & (abs(deltaPhi) <= halfPhi) & (load<Real>(et + first) > 0.F),
                        (ofBarrel ? barrel.high : endcap.high) - first,
                        [&](uint32_t lane) { visit(first + lane, laneOf(deltaEta, lane), laneOf(deltaPhi, lane)); });
    });
  }

 private:
  /// Hits are sorted by row, so those of a band of rows are a range. It takes the rows whose centres lie in it,
  /// with a margin.
  HOST_DEVICE static Interval<uint32_t> hitsIn(const Work& work, Interval<float> fromMiddle, uint32_t firstCell,
                                               int32_t rows, int32_t columns) {
    const auto hitsBefore = [&](float row) {
      return work.hitsBefore(firstCell + columns * static_cast<int32_t>(clamped<float>(row + rows / 2.F, 0, rows)));
    };
    return {hitsBefore(fromMiddle.low + 0.4F), hitsBefore(fromMiddle.high + 0.6F)};
  }

  [[nodiscard]] HOST_DEVICE Interval<float> barrelRows() const {
    return {(centre.eta - halfEta) * (1 / kBarrelPitch), (centre.eta + halfEta) * (1 / kBarrelPitch)};
  }

  /// A row is at radius sin(phi), and a sine changes by no more than its angle.
  [[nodiscard]] HOST_DEVICE Interval<float> endcapRows() const {
    constexpr float kLeastEta = 1.2F;  // just outside the grid's corners
    if (abs(centre.eta) + halfEta < kLeastEta) return {kEndcapSide, kEndcapSide};
    const auto radius = [](float eta) { return 2 / (kEndcapPitch * (exponential(eta) - exponential(-eta))); };
    const float inner = radius(abs(centre.eta) + halfEta);
    const float outer = radius(greater(abs(centre.eta) - halfEta, kLeastEta));
    const float low = centre.sinPhi - halfPhi;
    const float high = centre.sinPhi + halfPhi;
    return {low * (low < 0 ? outer : inner), high * (high > 0 ? outer : inner)};
  }
};

}  // namespace hairtrigger::ecal

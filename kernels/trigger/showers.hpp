// Sorts ECAL clusters into electrons, to which a track points, and photons.
#pragma once

#include "kernels/pixel/detector.hpp"
#include "kernels/trigger/isolation.hpp"
#include "kernels/trigger/table.hpp"

namespace hairtrigger::trigger {

class ShowerFinder {
 public:
  ShowerFinder(const ShowerSettings& settings, const Settings& physics)
      : settings_(settings), bending_(kGevPerCmTesla * physics.fieldTesla), free_(physics.tracks) {}

  /// The columns are valid until the next call.
  void find(const ResultView& result, const Isolation& isolation, DerivedView& derived) {
    const ecal::ClusterColumns<View>& clusters = result.ecal.clusters;
    electrons_.clear();
    photons_.clear();
    const size_t count = countFrom(clusters.et, settings_.minEt);
    if (count > 0) free_.takeFirst(result.tracks, countFrom(result.tracks.pt, settings_.minTrackPt));
    for (uint32_t cluster = 0; cluster < count; ++cluster) {
      const Impact impact(clusters.eta[cluster], clusters.phi[cluster], result.beamSpot);
      Electron electron = match(result, cluster, impact);
      if (electron.track != kNone) {
        free_.eta[electron.track] = kUnknown;
        describe(electron, clusters, cluster, isolation, electron.zip);
        electrons_.insert(electron, &Electron::et);
      } else {
        const float z = result.vertices.z.empty() ? 0 : result.vertices.z.front();
        Photon photon{};
        photon.eta = pseudorapidity(impact.cotTheta - (z + impact.beamZ) / impact.radius);
        photon.phi = impact.phi;
        describe(photon, clusters, cluster, isolation, z);
        photons_.insert(photon, &Photon::et);
      }
    }
    derived.electrons = electrons_.columns();
    derived.photons = photons_.columns();
  }

 private:
  using Electron = ElectronColumns<Value>;
  using Photon = PhotonColumns<Value>;

  static constexpr float kBarrelRadius = 129, kEndcapZ = 317;  // of the crystals' faces

  /// Where a cluster lies, to first order in the beam's distance from the axis.
  struct Impact {
    float cotTheta, radius;
    float phi;    ///< as seen from the beam line
    float beamZ;  ///< the point on the axis that sees the cluster at the same polar angle as the beam spot does

    Impact(float eta, float phiFromAxis, Point beam)
        : cotTheta(hyperbolicSine(eta)), radius(lesser(kEndcapZ / abs(cotTheta), kBarrelRadius)) {
      const float cos = cosine(phiFromAxis), sin = cosine(angleBetween(phiFromAxis, kPi / 2));
      phi = angleBetween(phiFromAxis, (beam.y * cos - beam.x * sin) / radius);
      beamZ = beam.z - cotTheta * (beam.x * cos + beam.y * sin);
    }
  };

  /// The free track that points best at the cluster. The bend is taken from the cluster's ET: pixel tracks measure pT
  /// poorly, and the centre of an electron and its bremsstrahlung follows the first helix.
  [[nodiscard]] Electron match(const ResultView& result, uint32_t cluster, const Impact& impact) const {
    const ecal::ClusterColumns<View>& clusters = result.ecal.clusters;
    const TrackColumns<View>& tracks = result.tracks;
    const float etaPerZ = 1 / (impact.radius * sqrt(1 + square(impact.cotTheta)));
    const float eta = clusters.eta[cluster] - etaPerZ * impact.beamZ;
    const float curvature = bending_ / clusters.et[cluster];
    const float bend = 0.5F * curvature * arcLength(impact.radius, curvature);
    Electron best{};
    best.track = kNone;
    float bestDistance = std::numeric_limits<float>::infinity();
    for (uint32_t first = 0; first < free_.count; first += kMaxLanes) {
      const Pack deltaEtas = eta - etaPerZ * load<Pack>(&free_.zip[first]) - load<Pack>(&free_.eta[first]);
      const Pack turn = abs(angleBetween(Pack(impact.phi), load<Pack>(&free_.phi[first])));
      // Loose in phi, so as to pass either charge.
      const auto near = (abs(deltaEtas) <= settings_.maxDeltaEta) & (turn <= bend + 2 * settings_.maxDeltaPhi);
      forEachLane<Pack>(near, kMaxLanes, [&](uint32_t lane) {
        const uint32_t track = first + lane;
        const float deltaEta = laneOf(deltaEtas, lane);
        const float deltaPhi = angleBetween(impact.phi, tracks.phi[track] - tracks.charge[track] * bend);
        const float distance = square(deltaEta / settings_.maxDeltaEta) + square(deltaPhi / settings_.maxDeltaPhi);
        if (!(abs(deltaPhi) <= settings_.maxDeltaPhi && distance < bestDistance)) return;
        bestDistance = distance;
        best.track = track;
        best.deltaEta = deltaEta;
        best.deltaPhi = deltaPhi;
      });
    }
    if (best.track == kNone) return best;
    best.eta = tracks.eta[best.track];
    best.phi = tracks.phi[best.track];
    best.charge = tracks.charge[best.track];
    best.trackPt = tracks.pt[best.track];
    best.zip = tracks.zip[best.track];
    return best;
  }

  /// Completes an electron or a photon that has its direction.
  template <class Shower>
  void describe(Shower& shower, const ecal::ClusterColumns<View>& clusters, uint32_t cluster,
                const Isolation& isolation, float z) const {
    shower.cluster = cluster;
    shower.energy = settings_.energyScale * clusters.energy[cluster];
    shower.et = shower.energy / hyperbolicCosine(shower.eta);
    shower.sigmaIetaIeta = clusters.sigmaIetaIeta[cluster];
    shower.r9 = clusters.r9[cluster];
    shower.isolation = clusters.isolation[cluster];
    shower.trackIsolation = isolation.around(shower.eta, shower.phi, z);
  }

  ShowerSettings settings_;
  float bending_;   ///< pT over radius
  TrackList free_;  ///< a track that is taken loses its eta
  Table<ElectronColumns> electrons_;
  Table<PhotonColumns> photons_;
};

}  // namespace hairtrigger::trigger

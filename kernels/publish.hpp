// Writes the columns of hits and tracks, which for a GPU lie in the host's memory. The vertex finder writes the rest.
#pragma once

#include "kernels/pixel/hit_order.hpp"

namespace hairtrigger {

struct Publish : Stage {
  static constexpr const char* kName = "publish";
  static constexpr uint32_t kThreads = 128;
  static constexpr bool kAside = true;

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& /*context*/, const Work& work) {
    const uint32_t tracks = work.counters->summary.tracks;
    team.forShare(tracks, [&](uint32_t track) { writeTrack(work, track); });
    using Real = typename Team::Real;
    // Four members to a track, which is the usual number of hits.
    team.forShare(4 * tracks, [&](uint32_t item) {
      const Candidate& candidate = work.candidates[work.tracks[item / 4]];
      uint32_t* numbers = work.output.tracks.hits + work.trackHitStart[item / 4];
      for (uint32_t k = item % 4; k < candidate.hitCount; k += 4) numbers[k] = hitNumber<Real>(work, candidate.hits[k]);
    });
    if (work.output.hits.module == nullptr) return;
    team.forShare(usableHits(work), [&](uint32_t entry) { writeHit<Real>(work, work.byModule[entry]); });
  }

 private:
  HOST_DEVICE static void writeTrack(const Work& work, uint32_t i) {
    const TrackColumns<Out> out = work.output.tracks;
    const Candidate candidate = loaded(work.candidates[work.tracks[i]]);
    const Helix<float>& helix = candidate.helix;
    out.charge[i] = helix.invPt < 0 ? -1 : 1;
    out.pt[i] = ptOf(helix);
    out.eta[i] = pseudorapidity(helix.cotTheta);
    out.phi[i] = azimuth(helix.cosPhi, helix.sinPhi);
    out.tip[i] = helix.tip;
    out.zip[i] = helix.zip;
    out.chi2Ndof[i] = helix.chi2Ndof;
    out.sigmaPhi[i] = sqrt(helix.varPhi);
    out.sigmaTip[i] = sqrt(helix.varTip);
    out.sigmaInvPt[i] = sqrt(helix.varInvPt);
    out.sigmaCotTheta[i] = sqrt(helix.varCotTheta);
    out.sigmaZip[i] = sqrt(helix.varZip);
    out.covPhiTip[i] = helix.covPhiTip;
    out.covPhiInvPt[i] = helix.covPhiInvPt;
    out.covTipInvPt[i] = helix.covTipInvPt;
    out.covCotThetaZip[i] = helix.covCotThetaZip;
    out.quality[i] = static_cast<uint8_t>(candidate.quality);
    out.hitCount[i] = candidate.hitCount;
  }

  template <class Real>
  HOST_DEVICE static void writeHit(const Work& work, uint32_t index) {
    const HitColumns<Out>& out = work.output.hits;
    const Hit hit = work.hits[index];
    const HitDetails details = work.hitDetails[index];
    const uint32_t i = hitNumber<Real>(work, index);
    out.module[i] = hit.module;
    out.xLocal[i] = details.xLocal;
    out.yLocal[i] = details.yLocal;
    out.varXLocal[i] = details.varXLocal;
    out.varYLocal[i] = details.varYLocal;
    const Point beam = work.counters->findings.corrections.beam;
    out.x[i] = hit.position().x - beam.x;
    out.y[i] = hit.position().y - beam.y;
    out.z[i] = hit.position().z;
    out.charge[i] = details.charge;
    out.sizeX[i] = hit.sizeX;
    out.sizeY[i] = hit.sizeY;
  }
};

}  // namespace hairtrigger

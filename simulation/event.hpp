// A simulated event: what the detector sends, and what happened.
#pragma once

#include <vector>

#include "kernels/event.hpp"

namespace hairtrigger::simulation {

inline constexpr int32_t kSecondary = -1;  ///< in place of a vertex number
inline constexpr float kPionMass = 0.1396F, kMuonMass = 0.1057F, kElectronMass = 0.000511F;

/// A charged particle where it is made, or a photon.
struct Particle {
  Point position;  ///< from the beam spot
  Point momentum;
  int32_t charge = 0;
  float mass = kPionMass;
  int32_t vertex = 0;
};

/// Where a particle passes the middle plane of a live sensor.
struct Crossing {
  uint32_t particle = 0;  ///< index in the particles that go with it
  uint16_t module = 0;
  float x = 0, y = 0;  ///< local
  Point direction;     ///< local
  float beta = 1;
};

/// The helix is given as for a track.
struct TrueParticle {
  int32_t vertex = 0;
  int32_t charge = 0;
  float pt = 0, eta = 0, phi = 0, tip = 0, zip = 0;
  uint32_t layers = 0;  ///< how many it has crossings in
};

/// An electron or a photon, as it leaves its vertex.
struct TrueShower {
  int32_t charge = 0;
  float energy = 0, pt = 0, eta = 0, phi = 0;
};

struct Truth {
  std::vector<float> vertexZ;           ///< from the beam spot; vertex 0 is the hard scatter
  std::vector<TrueParticle> particles;  ///< those above 0.25 GeV with three or more crossings
  std::vector<Crossing> crossings;      ///< by particle, along its path
  std::vector<TrueShower> showers;      ///< those of the hard scatter above 5 GeV in pT
};

template <class T>
using Vector = std::vector<T>;

/// By module, each pixel once.
using Digis = DigiColumns<Vector>;

/// By cell, with no sample counts.
using EcalDigis = ecal::DigiColumns<Vector>;

/// Owns what RawFragments views.
struct RawData {
  std::vector<uint32_t> fed, size, words;
};

struct Event {
  RawData raw;  ///< the digis of the chips that are cabled and not masked, with any errors and stale fragments
  Digis digis;  ///< of the chips, links and FEDs that work
  EcalDigis ecal;
  Truth truth;

  [[nodiscard]] EventView ecalView() const { return {{}, {}, {}, {ecal.detid, ecal.samples, {}}}; }
  [[nodiscard]] EventView rawView() const { return {{raw.fed, raw.size, raw.words}, {}, {}, ecalView().ecal}; }
  [[nodiscard]] EventView digiView() const {
    return {{}, {digis.module, digis.row, digis.column, digis.adc}, {}, ecalView().ecal};
  }
};

}  // namespace hairtrigger::simulation

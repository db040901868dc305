// The ECAL's settings. config/ecal_keys.cpp gives each one's key, unit, range and meaning.
#pragma once

#include "kernels/ecal/cells.hpp"

namespace hairtrigger::ecal {

struct OutOfTimeSettings {
  float noiseTerm, constantTerm, sigmas;
};

/// Those that the barrel and the endcaps have apart.
struct PartSettings {
  bool maxSample;
  float timeOffset;
  float minHitEnergy;
  OutOfTimeSettings outOfTime;  ///< the defaults are CMS's
};

struct FitSettings {
  uint32_t maxPasses = 50;
  float tolerance = 1e-3F;
  float poorChi2 = 100;
};

struct SpikeSettings {
  float minEt = 4;
  float maxSwissCross = 0.95F;
};

struct DeadSettings {
  float minShowerEt = 2;
  float showerWeight = 5;
};

struct ClusterSettings {
  float minSeedEt = 1;
  float halfWidth = 2.5F;
  float maxDeltaPhi = 0.2F;
  float isolationCone = 0.3F;
};

struct Settings {
  PartSettings barrel{true, 0.75F, 0.08F, {28.5F, 0.6F, 5}};
  PartSettings endcap{false, 2, 0.3F, {31.8F, 1, 1000}};
  FitSettings fit;
  float minTimedEnergy = 1;
  SpikeSettings spikes;
  DeadSettings dead;
  ClusterSettings clusters;
  uint32_t maxChannels = 200'000;
  uint32_t maxClusters = 20'000;

  [[nodiscard]] HOST_DEVICE const PartSettings& at(uint32_t cell) const { return inBarrel(cell) ? barrel : endcap; }
};

}  // namespace hairtrigger::ecal

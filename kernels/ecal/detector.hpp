// The ECAL's conditions as data. Loaders check every value in it; the kernels trust it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "kernels/ecal/cells.hpp"
#include "kernels/ecal/event.hpp"

namespace hairtrigger::ecal {

inline constexpr uint32_t kGains = 3;  ///< 12, 6 and 1
inline constexpr uint32_t kPulseSamples = 12;
inline constexpr uint32_t kPulsePeak = 2;

/// The place of (row, column) in a lower triangle that is stored row by row.
HOST_DEVICE constexpr uint32_t triangle(uint32_t row, uint32_t column = 0) { return row * (row + 1) / 2 + column; }

/// Aligned so that a GPU thread reads four at a time.
template <uint32_t Size>
struct alignas(16) Floats : std::array<float, Size> {};

using Pulse = Floats<kPulseSamples>;
using PulseCovariance = Floats<triangle(kPulseSamples)>;
using Correlations = Floats<kSamples>;  ///< of the noise in samples that far apart

struct Gain {
  float mean = 0, rms = 0;  ///< of the pedestal, in counts of this gain
  float scale = 0;          ///< to counts of gain 12
};

struct alignas(16) Crystal {
  std::array<Gain, kGains> gains;
  float gevPerCount = 0;               ///< with the intercalibration and the laser correction
  uint32_t pulse = 0, covariance = 0;  ///< indices in the detector's lists
};

/// Takes the place of a crystal's nominal one.
struct Position {
  uint32_t cell;
  float eta, phi;
};

struct Detector {
  std::string id;
  std::vector<uint32_t> cells;       ///< those with a crystal, rising
  std::vector<uint32_t> dead;        ///< some of those
  std::vector<uint32_t> noisy;       ///< likewise
  std::vector<Crystal> crystals;     ///< for every cell
  std::vector<float> timeConstants;  ///< for every cell: ns to add to its time
  std::vector<Position> positions;   ///< by cell
  std::vector<Pulse> pulses;
  std::vector<PulseCovariance> covariances;
  std::array<Correlations, 2 * kGains> correlations{};  ///< see correlationsIndex
};

HOST_DEVICE uint32_t correlationsIndex(bool barrel, uint32_t gain) { return (barrel ? 0 : kGains) + gain; }

/// Where a cell is, seen from the detector's centre.
struct alignas(8) Place {
  float eta, phi;
  float cosPhi, sinPhi;
  float sinTheta;
  float pitch;  ///< its size in eta or phi
};

/// In the nominal geometry.
Place placeOf(uint32_t cell);

/// From the nominal place, in eta or in phi, whichever is more.
float displacementOf(const Position& position);

}  // namespace hairtrigger::ecal

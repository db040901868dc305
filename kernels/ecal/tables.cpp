#include "kernels/ecal/tables.hpp"

#include <cmath>

#include "kernels/core/math.hpp"

namespace hairtrigger::ecal {
namespace {

Place placeAt(float eta, float phi, float pitch) {
  return {eta, phi, std::cos(phi), std::sin(phi), 2 / (exponential(eta) + exponential(-eta)), pitch};
}

std::vector<uint32_t> setOf(View<uint32_t> cells) {
  std::vector<uint32_t> set(kSetWords);
  for (const uint32_t cell : cells) set[cell / 32] |= bitOfCell(cell);
  return set;
}

}  // namespace

Place placeOf(uint32_t cell) {
  const Site site(cell);
  const float side = site.forward ? 1 : -1;
  if (site.barrel) {
    const float phi = angleBetween((site.column - kColumnAtPhi0) * (2 * kPi / kBarrelColumns), 0.F);
    return placeAt(side * kBarrelPitch * (site.ring() - 0.5F), phi, kBarrelPitch);
  }
  const float x = site.column - kEndcapMiddle;
  const float y = site.row - kEndcapMiddle;
  const float radius = sqrt(x * x + y * y);
  const float cotTheta = 1 / (kEndcapPitch * radius);
  return {pseudorapidity(side * cotTheta), azimuth(x, y), x / radius, y / radius,
          1 / sqrt(1 + square(cotTheta)),  1 / radius};
}

float displacementOf(const Position& position) {
  const Place nominal = placeOf(position.cell);
  return greater(abs(position.eta - nominal.eta), abs(angleBetween(position.phi, nominal.phi)));
}

Tables makeTables(const Detector& detector, const Upload& upload) {
  std::vector<Place> places(kCells);
  for (const uint32_t cell : detector.cells) places[cell] = placeOf(cell);
  float displacement = 0;
  for (const Position& position : detector.positions) {
    displacement = greater(displacement, displacementOf(position));
    places[position.cell] = placeAt(position.eta, angleBetween(position.phi, 0.F), places[position.cell].pitch);
  }
  const std::vector<uint32_t> existing = setOf(detector.cells);
  std::vector<uint32_t> working = existing;
  for (const uint32_t cell : detector.dead) working[cell / 32] &= ~bitOfCell(cell);
  return {.crystals = uploaded(detector.crystals, upload),
          .places = uploaded(places, upload),
          .timeConstants = uploaded(detector.timeConstants, upload),
          .pulses = uploaded(detector.pulses, upload),
          .covariances = uploaded(detector.covariances, upload),
          .correlations = uploaded(detector.correlations, upload),
          .existing = uploaded(existing, upload),
          .working = uploaded(working, upload),
          .noisy = uploaded(setOf(detector.noisy), upload),
          .dead = uploaded(detector.dead, upload),
          .deadCount = static_cast<uint32_t>(detector.dead.size()),
          .displacement = displacement};
}

}  // namespace hairtrigger::ecal

#include "kernels/ecal/tables.hpp"

#include <cmath>

#include "kernels/core/math.hpp"

namespace hairtrigger::ecal {

Place placeOf(uint32_t cell) {
  const Site site(cell);
  const float side = site.forward ? 1 : -1;
  if (site.barrel) {
    const float eta = kBarrelPitch * site.ring();
    const float phi = angleBetween((site.column - kColumnAtPhi0) * (2 * kPi / kBarrelColumns), 0.F);
    return {side * eta, phi, std::cos(phi), std::sin(phi), 2 / (exponential(eta) + exponential(-eta)), kBarrelPitch};
  }
  const float x = site.column - kEndcapMiddle;
  const float y = site.row - kEndcapMiddle;
  const float radius = sqrt(x * x + y * y);
  const float cotTheta = 1 / (kEndcapPitch * radius);
  return {pseudorapidity(side * cotTheta), azimuth(x, y), x / radius, y / radius,
          1 / sqrt(1 + square(cotTheta)),  1 / radius};
}

Tables makeTables(const Detector& detector, const Upload& upload) {
  std::vector<Place> places(kCells);
  std::vector<uint32_t> existing(kSetWords);
  for (const uint32_t cell : detector.cells) {
    places[cell] = placeOf(cell);
    existing[cell / 32] |= bitOfCell(cell);
  }
  std::vector<uint32_t> working = existing;
  for (const uint32_t cell : detector.dead) working[cell / 32] &= ~bitOfCell(cell);
  return {.crystals = uploaded(detector.crystals, upload),
          .places = uploaded(places, upload),
          .pulses = uploaded(detector.pulses, upload),
          .covariances = uploaded(detector.covariances, upload),
          .correlations = uploaded(detector.correlations, upload),
          .existing = uploaded(existing, upload),
          .working = uploaded(working, upload),
          .dead = uploaded(detector.dead, upload),
          .deadCount = static_cast<uint32_t>(detector.dead.size())};
}

}  // namespace hairtrigger::ecal

#include "simulation/showers.hpp"

#include <algorithm>
#include <complex>

#include "kernels/ecal/cells.hpp"

namespace hairtrigger::simulation {
namespace {

constexpr float kBarrelRadius = 129, kEndcapZ = 317;  // of the crystals' faces
constexpr std::array<float, 5> kStripRadii{25, 40, 60, 80, 105};
constexpr float kStripMaterial = 0.1F;  // radiation lengths at each

// A shower is spots of equal energy, in a core and a halo that each fall as 1/(r^2 + R^2)^2.
constexpr float kCoreRadius = 0.45F, kHaloRadius = 2.5F, kHaloShare = 0.15F;
constexpr float kSpotsPerGev = 40, kFewestSpots = 3, kMostSpots = 4000;
constexpr float kStochasticTerm = 0.028F;  // sqrt(GeV)

constexpr float kIonisation = 0.27F;  // GeV from a particle that passes through
constexpr float kHadronsShowering = 0.6F, kMaxHadronShare = 0.7F, kHadronSpread = 4;

using Plane = std::complex<double>;

/// The path in the transverse plane out to a radius, or NaN if it never gets there. `turn` is in rad/cm.
double arcTo(double radius, Plane start, Plane direction, double turn) {
  if (turn == 0) {
    const Plane seen = start / direction;
    return std::sqrt(radius * radius - seen.imag() * seen.imag()) - seen.real();
  }
  const Plane spoke = direction / Plane(0, turn);  // from the circle's centre to the particle
  const Plane centre = start - spoke;
  const double cosine = (radius * radius - std::norm(centre) - std::norm(spoke)) / (2 * std::abs(centre * spoke));
  return (std::abs(std::arg(spoke / centre)) - std::acos(cosine)) / std::abs(turn);
}

/// Moves it along its helix to a radius, or to the endcap if that comes first. Returns false in that case.
bool advance(Particle& particle, float radius, float fieldTesla) {
  const Plane start(particle.position.x, particle.position.y);
  const Plane momentum(particle.momentum.x, particle.momentum.y);
  const double pt = std::abs(momentum), slope = particle.momentum.z / pt;
  const double turn = -particle.charge * kGevPerCmTesla * fieldTesla / pt;
  const double toRadius = arcTo(radius, start, momentum / pt, turn);
  const double toEndcap = std::abs((std::copysign(kEndcapZ, slope) - particle.position.z) / slope);
  const bool reached = toRadius < toEndcap;
  const double arc = reached ? std::max(toRadius, 0.) : std::min(toEndcap, 1e6);
  const Plane rotation = std::polar(1., turn * arc);
  const Plane chord = momentum / pt * (turn == 0 ? arc : (rotation - 1.) / Plane(0, turn));
  const auto inSpace = [](Plane xy, double z) {
    return Point{static_cast<float>(xy.real()), static_cast<float>(xy.imag()), static_cast<float>(z)};
  };
  particle.position = inSpace(start + chord, particle.position.z + slope * arc);
  particle.momentum = inSpace(momentum * rotation, particle.momentum.z);
  return reached;
}

/// Crystals point at the detector's centre.
uint32_t cellTowards(Point point) {
  using namespace ecal;  // NOLINT(google-build-using-namespace)
  const auto nearest = [](float x) { return static_cast<int32_t>(std::lround(std::clamp(x, -1e4F, 1e4F))); };
  const bool forward = point.z > 0;
  const int32_t ring = nearest(std::asinh(std::abs(point.z) / transverse(point)) / kBarrelPitch + 0.5F);
  if (ring <= kBarrelRows / 2) {
    const float turns = std::atan2(point.y, point.x) / (2 * std::numbers::pi_v<float>);
    return barrelCell(rowOfRing(forward, ring), nearest(turns * kBarrelColumns + kColumnAtPhi0));
  }
  const auto index = [&](float x) { return nearest(x / std::abs(point.z) / kEndcapPitch + kEndcapMiddle); };
  return endcapCell(forward, index(point.y), index(point.x));
}

void spread(Point impact, float energy, float width, std::span<float> energies, Random& random) {
  const float seen = std::max(energy + random.normal(kStochasticTerm * std::sqrt(energy)), 0.F);
  const int spots = static_cast<int>(std::clamp(kSpotsPerGev * energy, kFewestSpots, kMostSpots));
  for (int spot = 0; spot < spots; ++spot) {
    const float scale = random.chance(kHaloShare) ? kHaloRadius : kCoreRadius;
    const float radius = scale * std::sqrt(1 / random.uniform() - 1);
    const uint32_t cell = cellTowards(impact + width * radius * unit(random.across(unit(impact), 1)));
    if (cell != ecal::kNoCell) energies[cell] += seen / spots;
  }
}

void shower(Particle particle, float fieldTesla, std::span<float> energies, Random& random) {
  constexpr float kNearestCrystal = 25;  // cm from the beam, less a shower's width
  if (!advance(particle, kBarrelRadius, fieldTesla) && std::abs(particle.position.z) < kEndcapZ - 1) return;
  if (transverse(particle.position) < kNearestCrystal) return;
  const float momentum = length(particle.momentum);
  if (particle.mass <= kElectronMass) {
    spread(particle.position, momentum, 1, energies, random);
  } else if (particle.mass != kMuonMass && random.chance(kHadronsShowering)) {
    spread(particle.position, momentum * random.uniform(0, kMaxHadronShare), kHadronSpread, energies, random);
  } else {
    spread(particle.position, std::min(kIonisation, momentum / 2), 1, energies, random);
  }
}

}  // namespace

void deposit(const Particle& particle, float fieldTesla, std::span<float> energies, Random& random) {
  constexpr float kSoftest = 1e-3F;  // GeV in pT
  Particle flying = particle;
  for (const float radius : kStripRadii) {
    if (particle.mass != kElectronMass || transverse(flying.momentum) < kSoftest) break;
    if (!advance(flying, radius, fieldTesla)) break;
    // Bethe and Heitler: -ln of the share that an electron keeps is a gamma variate.
    const float kept = std::exp(-random.gamma(kStripMaterial / std::numbers::ln2_v<float>));
    const Particle photon{flying.position, (1 - kept) * flying.momentum, 0, 0};
    if (transverse(photon.momentum) > kSoftest) shower(photon, fieldTesla, energies, random);
    flying.momentum = kept * flying.momentum;
  }
  if (transverse(flying.momentum) > kSoftest) shower(flying, fieldTesla, energies, random);
}

}  // namespace hairtrigger::simulation

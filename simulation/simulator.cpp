#include "simulation/simulator.hpp"

#include <algorithm>
#include <bit>

#include "simulation/collisions.hpp"
#include "simulation/ecal_readout.hpp"
#include "simulation/misalignment.hpp"
#include "simulation/showers.hpp"

namespace hairtrigger::simulation {
namespace {

constexpr float kMinTruthPt = 0.25F, kMinTrueShowerPt = 5;
constexpr ptrdiff_t kMinTruthCrossings = 3;

// The lowest streams are those of the events' collisions.
constexpr uint64_t kDeadModulesStream = UINT64_MAX, kMisalignmentStream = UINT64_MAX - 1,
                   kReadoutStream = UINT64_MAX - 2;
constexpr uint64_t kEcalStreams = uint64_t{1} << 63, kReadoutStreams = uint64_t{1} << 62;  // plus the event's number

PixelDetector trueDetector(PixelDetector detector, const Options& options) {
  detector.beamSpot = detector.beamSpot + Point{options.faults.beamX, options.faults.beamY, 0};
  Random random(options.seed, kMisalignmentStream);
  misalign(detector, options.faults.misalignment, random);
  return detector;
}

/// Follows the particle's first helix back to the z axis through the beam spot. `bending` is pT over radius.
TrueParticle atClosestApproach(const Particle& particle, double bending) {
  const auto [x, y, z] = particle.position;
  const double px = particle.momentum.x, py = particle.momentum.y, q = particle.charge;
  const double pt = std::hypot(px, py), cotTheta = particle.momentum.z / pt;
  const double centreX = x + q * py / bending, centreY = y - q * px / bending;
  const double phi = std::atan2(q * centreX, -q * centreY);
  const double arc = q * pt / bending * std::remainder(phi - std::atan2(py, px), 2 * std::numbers::pi);
  return {.vertex = particle.vertex,
          .charge = particle.charge,
          .pt = static_cast<float>(pt),
          .eta = static_cast<float>(std::asinh(cotTheta)),
          .phi = static_cast<float>(phi),
          .tip = static_cast<float>(q * (std::hypot(centreX, centreY) - pt / bending)),
          .zip = static_cast<float>(z - arc * cotTheta)};
}

/// Likewise to where a sloping beam line is at that z.
TrueParticle atBeamLine(Particle particle, const Model& model, double bending) {
  particle.position = particle.position - beamLineAt(model, atClosestApproach(particle, bending).zip);
  return atClosestApproach(particle, bending);
}

void selectTruth(const PixelDetector& detector, const Model& model, View<Particle> particles, View<Crossing> crossings,
                 float bending, Truth& truth) {
  for (auto first = crossings.begin(); first != crossings.end();) {
    const auto end = std::ranges::upper_bound(first, crossings.end(), first->particle, {}, &Crossing::particle);
    const Particle& particle = particles[first->particle];
    if (end - first >= kMinTruthCrossings && transverse(particle.momentum) > kMinTruthPt) {
      uint32_t layers = 0;
      for (const Crossing& crossing : View<Crossing>(first, end)) {
        truth.crossings.emplace_back(crossing).particle = static_cast<uint32_t>(truth.particles.size());
        layers |= 1U << detector.modules[crossing.module].layer;
      }
      truth.particles.emplace_back(atBeamLine(particle, model, bending)).layers = std::popcount(layers);
    }
    first = end;
  }
}

}  // namespace

Simulator::Simulator(const Detector& detector, const Settings& settings, const Options& options)
    : detector_(trueDetector(detector.pixel, options)),
      ecal_(detector.ecal),
      settings_(settings),
      options_(options),
      transport_(detector_, settings.fieldTesla, options.model),
      readout_(detector_, options.faults.pixel, Random(options.seed, kReadoutStream)),
      dead_(detector_.modules.size()) {
  Random random(options.seed, kDeadModulesStream);
  std::generate(dead_.begin(), dead_.end(), [&] { return random.chance(options.deadFraction); });
}

Event Simulator::event(uint64_t number) const {
  Random random(options_.seed, number);
  Collisions collisions = generateCollisions(options_.signal, options_.pileup, options_.model, random);
  Event event = detect(number, std::move(collisions.particles), random);
  event.truth.vertexZ = std::move(collisions.vertexZ);
  return event;
}

Event Simulator::event(uint64_t number, std::vector<Particle> particles) const {
  Random random(options_.seed, number);
  return detect(number, std::move(particles), random);
}

Event Simulator::detect(uint64_t number, std::vector<Particle> particles, Random& random) const {
  Event event;
  if ((options_.subdetectors & kEcal) != 0) detectShowers(number, particles, event);
  if ((options_.subdetectors & kPixels) == 0) return event;

  Random faults(options_.seed, kReadoutStreams + number);
  const PixelReadout::State state = readout_.drawState(faults);
  std::vector<Crossing> crossings = trace(particles, random);
  event.digis = readout_.read(
      state, digitise(detector_, settings_.pixel, options_.model, crossings, random, readout_.drawNoise(faults)));
  const auto counter = static_cast<uint32_t>(number);
  event.raw = readout_.send(state, event.digis, counter, [&] { return faultlessDigis(counter - 1); });
  std::erase_if(crossings, [&](const Crossing& crossing) { return !readout_.reads(state, crossing); });
  selectTruth(detector_, options_.model, particles, crossings, kGevPerCmTesla * settings_.fieldTesla, event.truth);
  return event;
}

std::vector<Crossing> Simulator::trace(std::vector<Particle>& particles, Random& random) const {
  std::vector<Crossing> crossings = transport_.trace(particles, random);
  std::erase_if(crossings,
                [&](const Crossing& crossing) { return random.chance(options_.hitLoss) || dead_[crossing.module]; });
  return crossings;
}

Digis Simulator::faultlessDigis(uint64_t number) const {
  Random random(options_.seed, number);
  Collisions collisions = generateCollisions(options_.signal, options_.pileup, options_.model, random);
  return digitise(detector_, settings_.pixel, options_.model, trace(collisions.particles, random), random);
}

void Simulator::detectShowers(uint64_t number, View<Particle> particles, Event& event) const {
  Random random(options_.seed, kEcalStreams + number);
  Deposits deposits;
  for (const Particle& particle : particles) {
    const bool hard = particle.vertex == 0;
    Particle placed = particle;
    placed.position = particle.position + detector_.beamSpot;
    deposit(placed, settings_.fieldTesla, hard ? deposits.hard : deposits.soft, random);
    const Point p = particle.momentum;
    if (!hard || particle.mass > kElectronMass || transverse(p) < kMinTrueShowerPt) continue;
    event.truth.showers.push_back(
        {particle.charge, length(p), transverse(p), std::asinh(p.z / transverse(p)), std::atan2(p.y, p.x)});
  }
  event.ecal = readOut(ecal_, deposits, random, options_.faults.ecal, options_.seed);
}

}  // namespace hairtrigger::simulation

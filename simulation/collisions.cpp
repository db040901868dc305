#include "simulation/collisions.hpp"

#include <algorithm>

namespace hairtrigger::simulation {
namespace {

// Soft collisions. Densities are charged particles per unit of eta.
constexpr float kMaxEta = 4;                // beyond it, nothing reaches a sensor
constexpr float kDiffractiveShare = 0.09F;  // these leave the detector empty
constexpr float kSoftDensity = 7.6F, kUnderlyingDensity = 14;
constexpr float kSoftTemperature = 0.153F, kUnderlyingTemperature = 0.185F;  // GeV
constexpr float kIonTemperature = 0.2F;                                      // a mean pT of 0.7 GeV
constexpr float kTsallisPower = 7;
constexpr float kNeutralPionsPerCharged = 0.525F, kStrangePerCharged = 0.05F;
constexpr float kShortKaonMass = 0.4976F, kShortKaonLife = 2.68F;  // c tau
constexpr float kNeutralPionMass = 0.135F, kKaonMass = 0.4937F, kProtonMass = 0.9383F;

// The hard scatter.
constexpr uint32_t kBottomJets = 2;
constexpr float kLightJets = 3, kLeptons = 0.5F;
constexpr float kMinJetPt = 15, kMeanExtraJetPt = 45, kJetEtaWidth = 1.7F;
constexpr float kJetWidth = 0.5F;                         // GeV across the jet's axis
constexpr float kBottomMass = 5.3F, kBottomShare = 0.7F;  // of its jet's momentum
constexpr float kBottomLife = 0.06F;                      // c tau, with the flight of the charm that follows
constexpr float kZMass = 91.19F, kZWidth = 2.5F, kHiggsMass = 125;
constexpr float kBosonPt = 15, kBosonRapidityWidth = 1.5F;

/// Where a collision or decay happens.
struct Source {
  Point position;
  int32_t vertex;
};

class Generator {
 public:
  Generator(const Model& model, Random& random) : model_(model), random_(random) {}

  Collisions take() { return std::move(out_); }

  void addSoftCollision() {
    const Source source = addVertex();
    if (!random_.chance(kDiffractiveShare))
      addSoftParticles(source, random_.exponential(kSoftDensity), kSoftTemperature);
  }

  void addHardScatter(Signal signal) {
    const Source source = addVertex();
    addSoftParticles(source, kUnderlyingDensity * random_.gamma(4) / 4, kUnderlyingTemperature);
    if (signal == Signal::heavyIon) addIons(source);
    if (signal == Signal::top) addTopPair(source);
    if (signal == Signal::diphoton) addBoson(source, kHiggsMass, 0, 0);
    if (signal == Signal::dielectron) {
      const float offPeak = kZWidth / 2 * std::tan(random_.uniform(-1.5F, 1.5F));  // Breit-Wigner, to 7 widths
      addBoson(source, kZMass + offPeak, 1, kElectronMass);
    }
  }

 private:
  void addIons(const Source& source) {
    addSoftParticles(source, model_.ionDensity, kIonTemperature);
    for (uint32_t left = random_.poisson(kLightJets); left > 0; --left) addJet(source, jetMomentum());
  }

  void addTopPair(const Source& source) {
    for (uint32_t jet = 0; jet < kBottomJets; ++jet) addBottomJet(source, jetMomentum());
    for (uint32_t left = random_.poisson(kLightJets); left > 0; --left) addJet(source, jetMomentum());
    const float lepton = random_.uniform() / kLeptons;
    if (lepton > 1) return;
    const int32_t charge = random_.sign();
    add(source, jetMomentum(), charge, lepton <= 0.5F ? kMuonMass : kElectronMass);
  }

  /// It recoils against a jet.
  void addBoson(const Source& source, float mass, int32_t daughterCharge, float daughterMass) {
    const Point direction = unitMomentum(0);
    const Point across = random_.exponential(kBosonPt) * direction;
    const Point along{0, 0, std::hypot(mass, length(across)) * std::sinh(random_.normal(kBosonRapidityWidth))};
    addDecay(source, across + along, mass, daughterCharge, daughterMass);
    addJet(source, length(across) * Point{0, 0, std::sinh(random_.normal(kJetEtaWidth))} - across);
  }

  Source addVertex() {
    const Point inBeam{random_.normal(model_.beamWidth), random_.normal(model_.beamWidth),
                       random_.normal(model_.beamLength)};
    const Point position = inBeam + beamLineAt(model_, inBeam.z);
    out_.vertexZ.push_back(position.z);
    return {position, static_cast<int32_t>(out_.vertexZ.size() - 1)};
  }

  void add(const Source& source, Point momentum, int32_t charge, float mass) {
    out_.particles.push_back({source.position, momentum, charge, mass, source.vertex});
  }

  void addChargedHadron(const Source& source, Point momentum) {
    const float kind = random_.uniform() / std::min(1.F, transverse(momentum) / 0.6F);  // heavy ones are rarely slow
    add(source, momentum, random_.sign(), kind < 0.08F ? kProtonMass : kind < 0.22F ? kKaonMass : kPionMass);
  }

  /// A Tsallis spectrum, pT (1 + pT/nT)^-n, is a ratio of two gamma variates.
  Point softMomentum(float temperature) {
    const float pt = kTsallisPower * temperature * random_.gamma(2);
    const float scaled = pt / random_.gamma(kTsallisPower - 2);
    return scaled * unitMomentum(random_.uniform(-kMaxEta, kMaxEta));
  }

  Point unitMomentum(float eta) { return momentumOf(1, eta, random_.azimuth()); }

  void addSoftParticles(const Source& source, float density, float temperature) {
    const float charged = 2 * kMaxEta * density;
    for (uint32_t left = random_.poisson(charged); left > 0; --left)
      addChargedHadron(source, softMomentum(temperature));
    for (uint32_t left = random_.poisson(kNeutralPionsPerCharged * charged); left > 0; --left) {
      addNeutralPion(source, softMomentum(temperature));
    }
    for (uint32_t left = random_.poisson(kStrangePerCharged * charged); left > 0; --left) {
      addShortKaon(source, softMomentum(1.4F * temperature));
    }
  }

  Point decayPoint(const Source& source, Point momentum, float mass, float life) {
    return source.position + random_.exponential(life) / mass * momentum;
  }

  /// To a particle and its antiparticle, evenly in the parent's own frame.
  void addDecay(const Source& source, Point momentum, float mass, int32_t daughterCharge, float daughterMass) {
    const float restMomentum = std::sqrt(mass * mass / 4 - daughterMass * daughterMass);
    const Point atRest = restMomentum * unit(random_.normalVector(1));
    const float energy = std::hypot(length(momentum), mass);
    const Point boosted = atRest + dot(atRest, momentum) / (mass * (energy + mass)) * momentum;
    add(source, 0.5F * momentum + boosted, daughterCharge, daughterMass);
    add(source, 0.5F * momentum - boosted, -daughterCharge, daughterMass);
  }

  void addNeutralPion(const Source& source, Point momentum) { addDecay(source, momentum, kNeutralPionMass, 0, 0); }

  /// It stands for the lambda too.
  void addShortKaon(const Source& source, Point momentum) {
    const Source decay{decayPoint(source, momentum, kShortKaonMass, kShortKaonLife), kSecondary};
    addDecay(decay, momentum, kShortKaonMass, 1, kPionMass);
  }

  Point jetMomentum() {
    const float pt = kMinJetPt + random_.exponential(kMeanExtraJetPt);
    return pt * unitMomentum(random_.normal(kJetEtaWidth));
  }

  /// Shares a momentum among hadrons, of which two in three are charged. The smaller `evenness`, the more one leads.
  void addHadrons(const Source& source, Point momentum, uint32_t count, float evenness, float width) {
    std::vector<float> shares(count);
    float sum = 0;
    for (float& share : shares) sum += share = random_.gamma(evenness);
    for (const float share : shares) {
      const Point hadron = share / sum * momentum + random_.across(unit(momentum), width);
      if (random_.chance(0.62F)) {
        addChargedHadron(source, hadron);
      } else {
        addNeutralPion(source, 0.5F * hadron);
      }
    }
  }

  void addJet(const Source& source, Point momentum) {
    addHadrons(source, momentum, 2 + random_.poisson(3.6F * std::log1p(transverse(momentum))), 0.5F, kJetWidth);
  }

  void addBottomJet(const Source& source, Point momentum) {
    const Point bottom = kBottomShare * momentum;
    addJet(source, momentum - bottom);
    const Source decay{decayPoint(source, bottom, kBottomMass, kBottomLife), source.vertex};
    addHadrons(decay, bottom, 2 + random_.poisson(6), 1.5F, kJetWidth);
  }

  const Model& model_;
  Random& random_;
  Collisions out_;
};

}  // namespace

Collisions generateCollisions(Signal signal, float pileup, const Model& model, Random& random) {
  Generator generator(model, random);
  signal == Signal::none ? generator.addSoftCollision() : generator.addHardScatter(signal);
  for (uint32_t left = random.poisson(pileup); left > 0; --left) generator.addSoftCollision();
  return generator.take();
}

}  // namespace hairtrigger::simulation

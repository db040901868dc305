// Engines, events and results for the tests of the kernels.
#pragma once

#include <gtest/gtest.h>

#include "kernels/engine.hpp"
#include "simulation/event.hpp"

namespace hairtrigger::test {

using simulation::Digis;
using simulation::RawData;
using simulation::Vector;
using Hits = HitColumns<Vector>;
using Chain = std::vector<uint32_t>;  ///< hit numbers, from the inside out

/// Owns what a ResultView views.
struct Outcome {
  EventSummary summary;
  Hits hits;
  TrackColumns<Vector> tracks;
  VertexColumns<Vector> vertices;
  ecal::Summary ecal{};
  ecal::HitColumns<Vector> ecalHits{};
  ecal::ClusterColumns<Vector> clusters{};
  Point beamSpot{};
  SelfCalibration calibration{};

  /// The hits of each track.
  [[nodiscard]] std::vector<Chain> chains() const;

  /// Whether a track starts where that of another outcome does, and in its direction.
  [[nodiscard]] bool hasTrackLike(const Outcome& other, size_t track) const;
};

/// The built-in ideal detector.
const Detector& wholeDetector();
const PixelDetector& detector();

/// A simulated event of the pixels alone, made once.
const simulation::Event& collisions(int pileup, uint64_t number = 0);

Settings patatrackSettings();

EventView viewOf(const RawData& raw);
EventView viewOf(const Digis& digis);
EventView viewOf(const Hits& hits);

void addDigi(Digis& digis, uint32_t module, uint32_t row, uint32_t column, uint32_t adc = 200);

/// A hit of unknown size, given by its layer and place.
void addHit(Hits& hits, uint32_t layer, Point position);

/// A path without scattering, in the default field, with the parameters of a track.
struct Trajectory {
  double phi = 0, tip = 0, invPt = 0.5, cotTheta = 0.3, zip = 0;

  [[nodiscard]] Vector3<double> at(double arc) const;
  [[nodiscard]] double curvature() const;  ///< positive if it turns left
};

inline constexpr double kGevPerCm = 0.0114256972711507;
inline constexpr std::array<double, 4> kBarrelRadii{3, 6.75, 10.9, 16};

/// Adds a hit in each of these barrel layers.
void addTrack(Hits& hits, const Trajectory& path, const std::vector<uint32_t>& layers = {0, 1, 2, 3});

/// Keeps every buffer of the stream busy. Fails the test if a result holds a NaN or an infinity.
std::vector<Outcome> run(Stream& stream, View<EventView> events);
Outcome run(Engine& engine, const EventView& event);

testing::AssertionResult sameBytes(const Outcome& a, const Outcome& b);

/// Whether the hits, tracks, vertices and clusters are the same, whatever the flags and counters.
testing::AssertionResult sameObjects(const Outcome& a, const Outcome& b);

/// One thread or stream, small batches, and hits in the results.
EngineOptions smallEngine(Backend backend);

Outcome runOnCpu(const EventView& event, const Settings& settings = {}, const Detector& conditions = wholeDetector());

/// Whether the event would be redone after a first try on the CPU with this much room.
bool asksForRoom(const EventView& event, const Settings& settings, float room,
                 const Detector& conditions = wholeDetector());

/// The CPU back end without SIMD, taking the items of every loop in a random order.
std::unique_ptr<Engine> makeShuffledEngine(const Settings& settings, float room = 1,
                                           const Detector& conditions = wholeDetector());

/// A CUDA engine is slow to start, so tests share the one with default settings.
class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;

  static Engine& defaultEngine();
  static std::unique_ptr<Engine> engineWith(const Settings& settings, const Detector& conditions = wholeDetector());

  /// With default settings. A GPU must give what the CPU gives.
  static Outcome reconstruct(const EventView& event);

  /// Must give what scalar code with shuffled loops gives.
  static Outcome reconstruct(const EventView& event, const Detector& conditions, const Settings& settings = {});
};

std::string backendName(const testing::TestParamInfo<Backend>& info);

}  // namespace hairtrigger::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class
/// Declares a suite whose tests end in /cpu and /cuda.
#define ON_EVERY_BACKEND(Suite)        \
  class Suite : public BackendTest {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::cpu, Backend::cuda), backendName)
// NOLINTEND(bugprone-macro-parentheses)

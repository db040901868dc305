#include "tests/kernels/harness.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <sstream>

#include "config/config.hpp"
#include "kernels/device.hpp"
#include "simulation/simulator.hpp"

namespace hairtrigger::test {
namespace {

Outcome copyOf(ResultView view) {
  Outcome outcome{view.summary, {}, {}, {}, view.ecal.summary, {}, {}, view.beamSpot, view.calibration};
  const auto copy = [](const char* name, auto& to, auto from) {
    to.assign(from.begin(), from.end());
    EXPECT_TRUE(std::ranges::all_of(from, [](double value) { return std::isfinite(value); })) << name;
  };
  forEachColumn(copy, outcome.hits, view.hits);
  forEachColumn(copy, outcome.tracks, view.tracks);
  copy("hits", outcome.tracks.hits, view.tracks.hits);
  forEachColumn(copy, outcome.vertices, view.vertices);
  forEachColumn(copy, outcome.ecalHits, view.ecal.hits);
  forEachColumn(copy, outcome.clusters, view.ecal.clusters);
  return outcome;
}

template <template <template <class> class> class Columns>
Columns<View> columnsOf(const Columns<Vector>& owned) {
  Columns<View> view;
  forEachColumn([](const char*, auto& to, const auto& from) { to = from; }, view, const_cast<Columns<Vector>&>(owned));
  return view;
}

template <template <template <class> class> class Columns>
std::string differingColumns(const Columns<Vector>& first, const Columns<Vector>& second, const std::string& table) {
  Columns<View> a = columnsOf(first);
  Columns<View> b = columnsOf(second);
  std::string names;
  forEachColumn(
      [&](const char* name, auto x, auto y) {
        if (x.size() != y.size() || (!x.empty() && std::memcmp(x.data(), y.data(), x.size_bytes()) != 0)) {
          names += " " + table + "." + name;
        }
      },
      a, b);
  return names;
}

std::string describe(const Outcome& outcome) {
  std::ostringstream text;
  const auto put = [&](const char* name, auto value) { text << name << " " << value << ", "; };
  forEachCount(put, outcome.summary);
  forEachMeasurement(put, outcome.calibration);
  text << "origin " << outcome.beamSpot.x << " " << outcome.beamSpot.y << ", flags " << outcome.summary.flags;
  return text.str();
}

}  // namespace

std::vector<Chain> Outcome::chains() const {
  std::vector<Chain> all;
  auto first = tracks.hits.begin();
  for (const uint8_t count : tracks.hitCount) {
    all.emplace_back(first, first + count);
    first += count;
  }
  return all;
}

bool Outcome::hasTrackLike(const Outcome& other, size_t track) const {
  const TrackColumns<Vector>& theirs = other.tracks;
  for (size_t i = 0; i < tracks.pt.size(); ++i) {
    const float angle = std::hypot(tracks.eta[i] - theirs.eta[track], tracks.phi[i] - theirs.phi[track]);
    if (angle < 0.02 && std::abs(tracks.zip[i] - theirs.zip[track]) < 0.3) return true;
  }
  return false;
}

const Detector& wholeDetector() {
  static const Detector ideal = loadDetector({});
  return ideal;
}

const PixelDetector& detector() { return wholeDetector().pixel; }

const simulation::Event& collisions(int pileup, uint64_t number) {
  static std::map<std::pair<int, uint64_t>, simulation::Event> made;
  const auto [entry, isNew] = made.try_emplace({pileup, number});
  if (isNew) {
    entry->second =
        simulation::Simulator(wholeDetector(), {}, {.pileup = static_cast<float>(pileup), .subdetectors = kPixels})
            .event(number);
  }
  return entry->second;
}

Settings patatrackSettings() { return loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/patatrack.yaml"}, {}).physics; }

EventView viewOf(const RawData& raw) {
  EventView event;
  event.raw = {raw.fed, raw.size, raw.words};
  return event;
}

EventView viewOf(const Digis& digis) {
  EventView event;
  event.digis = columnsOf(digis);
  return event;
}

EventView viewOf(const Hits& hits) {
  EventView event;
  event.hits = columnsOf(hits);
  return event;
}

void addDigi(Digis& digis, uint32_t module, uint32_t row, uint32_t column, uint32_t adc) {
  digis.module.push_back(module);
  digis.row.push_back(row);
  digis.column.push_back(column);
  digis.adc.push_back(adc);
}

void addHit(Hits& hits, uint32_t layer, Point position) {
  constexpr float kVariance = 1e-6F;
  forEachColumn([](const char*, auto& column) { column.emplace_back(); }, hits);
  hits.module.back() = kByLayer + layer;
  hits.varXLocal.back() = hits.varYLocal.back() = kVariance;
  hits.x.back() = position.x;
  hits.y.back() = position.y;
  hits.z.back() = position.z;
}

double Trajectory::curvature() const { return -invPt * kGevPerCm; }

Vector3<double> Trajectory::at(double arc) const {
  const double halfTurn = curvature() * arc / 2;
  const double chord = halfTurn == 0 ? arc : arc * std::sin(halfTurn) / halfTurn;
  return {tip * std::sin(phi) + chord * std::cos(phi + halfTurn),
          -tip * std::cos(phi) + chord * std::sin(phi + halfTurn), zip + cotTheta * arc};
}

void addTrack(Hits& hits, const Trajectory& path, const std::vector<uint32_t>& layers) {
  for (const uint32_t layer : layers) {
    const auto [x, y, z] = path.at(kBarrelRadii.at(layer));  // an arc this long ends within the layer
    addHit(hits, layer, {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  }
}

std::vector<Outcome> run(Stream& stream, View<EventView> events) {
  std::vector<Outcome> outcomes;
  for (size_t inFlight = 0; inFlight > 0 || !events.empty(); --inFlight) {
    for (; inFlight < stream.depth() && !events.empty(); ++inFlight) events = events.subspan(stream.launch(events));
    stream.collect([&](const ResultView& view) { outcomes.push_back(copyOf(view)); });
  }
  return outcomes;
}

Outcome run(Engine& engine, const EventView& event) { return run(*engine.streams().front(), {&event, 1}).at(0); }

testing::AssertionResult sameObjects(const Outcome& a, const Outcome& b) {
  const std::string names =
      differingColumns(a.hits, b.hits, "hits") + differingColumns(a.tracks, b.tracks, "tracks") +
      (a.tracks.hits == b.tracks.hits ? "" : " tracks.hits") + differingColumns(a.vertices, b.vertices, "vertices") +
      differingColumns(a.ecalHits, b.ecalHits, "ecal_hits") + differingColumns(a.clusters, b.clusters, "clusters");
  return testing::AssertionResult(names.empty()) << "these differ:" << names;
}

testing::AssertionResult sameBytes(const Outcome& a, const Outcome& b) {
  if (a.ecal != b.ecal) return testing::AssertionFailure() << "the ECAL's summaries differ";
  if (a.summary == b.summary && a.calibration == b.calibration && radiusOf(a.beamSpot - b.beamSpot) == 0) {
    return sameObjects(a, b);
  }
  return testing::AssertionFailure() << "the summaries differ:\n" << describe(a) << "\n" << describe(b);
}

EngineOptions smallEngine(Backend backend) {
  constexpr float kPatience = 3600;  // s; for compute-sanitizer
  return {.backend = backend, .threads = 1, .streams = 1, .maxBatch = 4, .keepHits = true, .timeoutSeconds = kPatience};
}

Outcome runOnCpu(const EventView& event, const Settings& settings, const Detector& conditions) {
  return run(*makeEngine(conditions, settings, smallEngine(Backend::cpu)), event);
}

bool asksForRoom(const EventView& event, const Settings& settings, float room, const Detector& conditions) {
  const auto device = makeCpuDevice(conditions, settings, smallEngine(Backend::cpu));
  const Buffers buffers = device->makeBuffers();
  buffers.front()->launch({&event, 1}, room);
  return device->layout().ranOutOfRoom(buffers.front()->results().front());
}

void BackendTest::SetUp() {
  if (GetParam() != Backend::cuda) return;
  if (const std::string obstacle = whyNoCuda(); !obstacle.empty()) GTEST_SKIP() << "no usable GPU: " << obstacle;
}

Engine& BackendTest::defaultEngine() {
  // The GPU's has a variable of its own, made after the CUDA runtime has started and so destroyed before it ends.
  if (GetParam() == Backend::cuda) {
    static const auto cuda = engineWith({});
    return *cuda;
  }
  static const auto cpu = engineWith({});
  return *cpu;
}

std::unique_ptr<Engine> BackendTest::engineWith(const Settings& settings, const Detector& conditions) {
  return makeEngine(conditions, settings, smallEngine(GetParam()));
}

Outcome BackendTest::reconstruct(const EventView& event) {
  Outcome outcome = run(defaultEngine(), event);
  if (GetParam() == Backend::cuda) {
    EXPECT_TRUE(sameBytes(outcome, runOnCpu(event)));
  }
  return outcome;
}

std::string backendName(const testing::TestParamInfo<Backend>& info) {
  return info.param == Backend::cuda ? "cuda" : "cpu";
}

}  // namespace hairtrigger::test

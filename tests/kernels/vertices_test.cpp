// Vertices against a direct transcription of the three clusterings and the fit, run on the published tracks.
#include <algorithm>
#include <cmath>
#include <map>

#include "simulation/random.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(Vertices);

struct Track {
  size_t number;
  double z, variance, pt2;
};
using Tracks = std::vector<Track>;

/// The fit is updated with the beam as a measurement of the tip, as in a Kalman filter.
double plainRobustPt(const TrackColumns<Vector>& all, size_t i, double margin) {
  if (margin == 0) return all.pt[i];
  const double variance = std::pow(all.sigmaTip[i], 2) + std::pow(0.0015, 2);
  const double gain = all.covTipInvPt[i] / variance / std::pow(std::max(std::pow(all.tip[i], 2) / variance / 9, 1.), 2);
  return 1 / std::hypot(all.charge[i] / all.pt[i] - gain * all.tip[i],
                        margin * std::sqrt(std::pow(all.sigmaInvPt[i], 2) - gain * all.covTipInvPt[i]));
}

/// By z.
Tracks usableTracks(const TrackColumns<Vector>& all, const VertexSettings& settings, double margin) {
  Tracks tracks;
  for (size_t i = 0; i < all.pt.size(); ++i) {
    if (all.hitCount[i] < settings.minHits || all.pt[i] < settings.ptMin) continue;
    if (all.hitCount[i] == 3 && all.quality[i] < static_cast<uint8_t>(settings.threeHitQuality)) continue;
    const double significance = std::abs(all.tip[i]) / all.sigmaTip[i];
    if (significance > settings.maxTipSignificance) continue;
    const double widening = 1 + settings.widening * (std::pow(significance, 2) + 0.2 * all.chi2Ndof[i]);
    const double pt = std::min<double>(plainRobustPt(all, i, margin), settings.ptMax);
    tracks.push_back({i, all.zip[i], widening * std::pow(all.sigmaZip[i], 2), pt * pt});
  }
  std::ranges::stable_sort(tracks, {}, &Track::z);
  return tracks;
}

class PlainClustering {
 public:
  PlainClustering(const Tracks& tracks, const VertexSettings& settings)
      : tracks_(tracks), settings_(settings), count_(tracks.size()) {
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (std::sqrt(tracks[i].variance) > settings.errMax) continue;
      for (size_t j = 0; j < tracks.size(); ++j) {
        count_[i] += settings.clustering == Clustering::dbscan ? near(i, j) : compatible(i, j);
      }
    }
  }

  [[nodiscard]] std::map<size_t, Tracks> clusters() const {
    std::vector<size_t> parent(tracks_.size());
    for (size_t i = 0; i < tracks_.size(); ++i) parent[i] = parentOf(i);
    std::map<size_t, Tracks> byRoot;
    for (size_t i = 0; i < tracks_.size(); ++i) {
      size_t root = i;
      while (parent[root] != root) root = parent[root];
      if (isCore(root)) byRoot[root].push_back(tracks_[i]);
    }
    return byRoot;
  }

 private:
  [[nodiscard]] double distance(size_t i, size_t j) const { return std::abs(tracks_[i].z - tracks_[j].z); }
  [[nodiscard]] bool isCore(size_t i) const { return count_[i] >= settings_.minT; }
  [[nodiscard]] bool near(size_t i, size_t j) const { return i != j && distance(i, j) <= settings_.eps; }
  [[nodiscard]] bool compatible(size_t i, size_t j) const {
    return near(i, j) && std::pow(distance(i, j), 2) <= settings_.chi2Max * (tracks_[i].variance + tracks_[j].variance);
  }

  template <class Eligible>
  [[nodiscard]] size_t closest(size_t i, Eligible eligible) const {
    size_t best = i;
    for (size_t j = 0; j < tracks_.size(); ++j) {
      if (compatible(i, j) && eligible(j) && (best == i || distance(i, j) < distance(i, best))) best = j;
    }
    return best;
  }

  [[nodiscard]] size_t lowestConnectedCore(size_t core) const {
    std::vector<size_t> reached{core};
    std::vector<bool> seen(tracks_.size());
    for (size_t i = 0; i < reached.size(); ++i) {
      for (size_t j = 0; j < tracks_.size(); ++j) {
        if (seen[j] || !isCore(j) || !compatible(reached[i], j)) continue;
        seen[j] = true;
        reached.push_back(j);
      }
    }
    return std::ranges::min(reached);
  }

  [[nodiscard]] size_t parentOf(size_t i) const {
    if (settings_.clustering == Clustering::density) {
      return closest(i, [&](size_t j) { return count_[j] > count_[i] || (count_[j] == count_[i] && j < i); });
    }
    if (!isCore(i)) return closest(i, [&](size_t j) { return isCore(j); });
    if (settings_.clustering == Clustering::iterative) return lowestConnectedCore(i);
    size_t lowest = 0;
    while (lowest < i && !(isCore(lowest) && near(i, lowest))) ++lowest;
    return lowest;
  }

  const Tracks& tracks_;
  const VertexSettings& settings_;
  std::vector<uint32_t> count_;
};

struct Vertex {
  Tracks tracks;
  double z = 0, sumOfWeights = 0, chi2 = 0, sumPt2 = 0;

  /// Outliers count in the position and the sum of weights, and in nothing else.
  explicit Vertex(Tracks members, double outlierChi2 = INFINITY) : tracks(std::move(members)) {
    for (const Track& track : tracks) sumOfWeights += 1 / track.variance;
    for (const Track& track : tracks) z += track.z / track.variance / sumOfWeights;
    std::erase_if(tracks, [&](const Track& track) { return chi2Of(track) > outlierChi2; });
    for (const Track& track : tracks) {
      chi2 += chi2Of(track);
      sumPt2 += track.pt2;
    }
  }

  [[nodiscard]] double chi2Of(const Track& track) const { return std::pow(track.z - z, 2) / track.variance; }
  [[nodiscard]] int ndof() const { return static_cast<int>(tracks.size()) - 1; }
  [[nodiscard]] double weight(VertexFit fit) const {
    return sumOfWeights * (ndof() == 0 ? 1 : fit == VertexFit::patatrack ? ndof() / chi2 : std::min(1., ndof() / chi2));
  }
};

/// Its two halves if they stand apart, else the vertex itself.
std::vector<Vertex> split(const Vertex& whole) {
  std::vector<Vertex> halves;
  double boundary = whole.z;
  for (int iteration = 0; iteration < 20; ++iteration) {
    const auto middle = std::ranges::lower_bound(whole.tracks, boundary, {}, &Track::z);
    if (middle == whole.tracks.begin() || middle == whole.tracks.end()) return {whole};
    halves = {Vertex({whole.tracks.begin(), middle}), Vertex({middle, whole.tracks.end()})};
    boundary = (halves[0].z + halves[1].z) / 2;
  }
  const double variance = 1 / halves[0].sumOfWeights + 1 / halves[1].sumOfWeights;
  return std::pow(halves[0].z - halves[1].z, 2) >= 4 * variance ? halves : std::vector{whole};
}

std::vector<Vertex> findVertices(const Tracks& tracks, const VertexSettings& settings) {
  std::vector<Vertex> vertices;
  for (auto& [root, members] : PlainClustering(tracks, settings).clusters()) {
    const bool refit = settings.fit == VertexFit::refit;
    Vertex vertex(members, settings.outlierChi2);
    if (refit) vertex = Vertex(2 * vertex.tracks.size() > members.size() ? vertex.tracks : members);
    if (refit ? members.size() < 2 : vertex.tracks.empty()) continue;
    const bool poor = settings.split && vertex.ndof() >= 4 && vertex.chi2 >= settings.splitChi2Ndof * vertex.ndof();
    for (const Vertex& part : poor ? split(vertex) : std::vector{vertex}) {
      vertices.push_back(settings.split ? Vertex(part.tracks) : part);
    }
  }
  std::ranges::stable_sort(vertices, std::greater(), &Vertex::sumPt2);
  return vertices;
}

void expectTranscription(const Outcome& outcome, const Settings& all) {
  const VertexSettings& settings = all.vertices;
  const std::vector<Vertex> expected =
      findVertices(usableTracks(outcome.tracks, settings, all.tracks.ptMargin), settings);
  const VertexColumns<Vector>& found = outcome.vertices;
  ASSERT_GT(expected.size(), 10U);
  ASSERT_EQ(found.z.size(), expected.size());
  Vector<int32_t> vertexOfTrack(outcome.summary.tracks, -1);
  for (int32_t i = 0; const Vertex& vertex : expected) {
    SCOPED_TRACE(i);
    EXPECT_NEAR(found.z[i], vertex.z, 3e-6);
    EXPECT_NEAR(found.weight[i], vertex.weight(settings.fit), 1e-2 * vertex.weight(settings.fit));
    EXPECT_NEAR(found.chi2[i], vertex.chi2, 1e-3 * (1 + vertex.chi2));
    EXPECT_NEAR(found.sumPt2[i], vertex.sumPt2, 1e-4 * vertex.sumPt2);
    EXPECT_EQ(found.ndof[i], vertex.ndof());
    for (const Track& track : vertex.tracks) vertexOfTrack[track.number] = i;
    ++i;
  }
  EXPECT_EQ(outcome.tracks.vertex, vertexOfTrack);
}

/// Adds `count` tracks of 5 GeV from one point.
void addVertex(Hits& hits, double z, int count) {
  for (int i = 0; i < count; ++i) {
    addTrack(hits, {.phi = 0.07 * static_cast<double>(hits.x.size()), .invPt = 0.2, .cotTheta = 0, .zip = z});
  }
}

constexpr std::array kClusterings{Clustering::density, Clustering::dbscan, Clustering::iterative};

Settings with(Clustering clustering) {
  Settings settings;
  settings.vertices = patatrackSettings().vertices;
  settings.vertices.clustering = clustering;
  settings.vertices.fit = VertexFit::refit;
  return settings;
}

TEST_P(Vertices, AreThoseOfADirectTranscription) {
  for (const Clustering clustering : kClusterings) {
    SCOPED_TRACE(static_cast<int>(clustering));
    const Settings settings = with(clustering);
    const auto engine = engineWith(settings);
    for (const uint64_t number : {0, 1}) {
      expectTranscription(run(*engine, collisions(50, number).rawView()), settings);
    }
  }
}

TEST(VertexSettings, EachActsAsInTheTranscription) {
  const std::vector<void (*)(VertexSettings&)> changes{
      [](VertexSettings& s) { s.minHits = 3, s.ptMin = 0.8F, s.ptMax = 2, s.maxTipSignificance = 1.5F; },
      [](VertexSettings& s) { s.minT = 1, s.eps = 0.3F, s.errMax = 0.02F, s.chi2Max = 25; },
      [](VertexSettings& s) { s.minT = 5, s.outlierChi2 = 4, s.splitChi2Ndof = 0.5F; },
      [](VertexSettings& s) { s.split = false, s.splitChi2Ndof = 0.5F; },
      [](VertexSettings& s) { s.widening = 0.3F; },
      [](VertexSettings& s) { s.fit = VertexFit::patatrack, s.outlierChi2 = 4, s.splitChi2Ndof = 1; },
      [](VertexSettings& s) { s.fit = VertexFit::patatrack, s.outlierChi2 = 4, s.split = false; }};
  for (const Clustering clustering : kClusterings) {
    for (size_t i = 0; i < changes.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "clustering " << static_cast<int>(clustering) << ", change " << i);
      Settings settings = with(clustering);
      changes[i](settings.vertices);
      expectTranscription(runOnCpu(collisions(50).rawView(), settings), settings);
    }
  }
}

TEST_P(Vertices, TracksAtExactlyOneZGiveOneVertexOfFiniteWeight) {
  Hits hits;
  addVertex(hits, 1.5, 20);
  std::vector<Outcome> outcomes{reconstruct(viewOf(hits))};
  for (const Clustering clustering : kClusterings) outcomes.push_back(runOnCpu(viewOf(hits), with(clustering)));
  for (const Outcome& outcome : outcomes) {
    ASSERT_EQ(outcome.vertices.z, Vector<float>{1.5F});
    EXPECT_EQ(outcome.tracks.vertex, Vector<int32_t>(20, 0));
    EXPECT_GT(outcome.vertices.weight[0], 0);
    EXPECT_LT(outcome.vertices.weight[0], 1.01 * 20 / std::pow(std::ranges::min(outcome.tracks.sigmaZip), 2));
  }
}

TEST_P(Vertices, ThousandsOfTracksAtOneZGiveOneVertexAndSpareASmallOne) {
  constexpr int kAround = 80, kAlong = 25;
  simulation::Random random(1, 0);
  Hits hits;
  addVertex(hits, 1.8, 5);
  for (int i = 0; i < kAround * kAlong; ++i) {
    const int around = i / kAlong, along = i % kAlong;
    addTrack(
        hits,
        {.phi = 0.5 + 0.07 * around, .invPt = 0.2, .cotTheta = 0.05 * along - 0.6, .zip = 1.5 + random.normal(1e-3F)});
  }
  for (const Clustering clustering :
       {Clustering::mixture, Clustering::density, Clustering::dbscan, Clustering::iterative}) {
    SCOPED_TRACE(static_cast<int>(clustering));
    Settings settings = with(clustering);
    settings.tracks.doublets = {.maxZ0 = 2, .minPt = 2};
    const Outcome outcome = run(*engineWith(settings), viewOf(hits));
    ASSERT_EQ(outcome.vertices.ndof, (Vector<int32_t>{kAround * kAlong - 1, 4}));
    EXPECT_NEAR(outcome.vertices.z[0], 1.5, 1e-4);
    EXPECT_TRUE(std::ranges::is_sorted(outcome.tracks.pt, std::greater()));
    EXPECT_TRUE(sameBytes(outcome, run(*makeShuffledEngine(settings), viewOf(hits))));
  }
}

TEST_P(Vertices, AClusterOfNothingButOutliersStaysWhole) {
  Hits hits;
  addVertex(hits, 1, 10);
  addVertex(hits, 1.05, 10);
  Settings settings = with(Clustering::dbscan);
  settings.vertices.split = false;
  const Outcome outcome = run(*engineWith(settings), viewOf(hits));
  EXPECT_EQ(outcome.summary.vertices, 1U);
  EXPECT_EQ(outcome.tracks.vertex, Vector<int32_t>(20, 0));
}

TEST_P(Vertices, AStraightTrackWithALargeErrorDoesNotOutrankManyTracks) {
  Hits hits;
  addVertex(hits, 1, 60);
  addVertex(hits, 3, 4);
  addTrack(hits, {.phi = -0.4, .invPt = 0.002, .cotTheta = 0, .zip = 3});
  std::fill(hits.varXLocal.end() - 4, hits.varXLocal.end(), 9e-4F);
  Settings settings;
  EXPECT_NEAR(run(*engineWith(settings), viewOf(hits)).vertices.z.at(0), 1, 1e-3);
  settings.tracks.ptMargin = 0;
  EXPECT_NEAR(runOnCpu(viewOf(hits), settings).vertices.z.at(0), 3, 1e-3);
}

TEST_P(Vertices, TwoThatAlmostTouchAreToldApart) {
  Hits hits;
  addVertex(hits, 1, 9);
  addVertex(hits, 1.03, 11);
  std::vector<Outcome> outcomes{reconstruct(viewOf(hits))};
  for (const Clustering clustering : kClusterings) outcomes.push_back(runOnCpu(viewOf(hits), with(clustering)));
  for (const Outcome& outcome : outcomes) {
    ASSERT_EQ(outcome.vertices.z.size(), 2U);
    EXPECT_NEAR(outcome.vertices.z[0], 1.03, 1e-3);
    EXPECT_NEAR(outcome.vertices.z[1], 1, 1e-3);
  }
}

}  // namespace
}  // namespace hairtrigger::test

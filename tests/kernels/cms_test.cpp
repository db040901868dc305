// Two events of CMS's own simulation, against what Patatrack makes of them.
#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "config/detector/patatrack_conditions.hpp"
#include "protocol/input.hpp"
#include "tests/kernels/harness.hpp"
#include "tests/support/shared_data.hpp"

namespace hairtrigger::test {
namespace {

using Row = std::map<std::string, std::string>;

/// In cm. Patatrack's vertices in the second event are smeared by a beam spot that is 0.4 mm off.
constexpr double kSameVertex = 0.05;

/// One event's rows of a table of Patatrack's.
std::vector<Row> rowsOf(const std::string& table, uint64_t event) {
  std::ifstream file(sharedPath("data/pixel/cms") / table);
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    if (std::stoul(line) != event) continue;
    std::istringstream names(header), values(line);
    Row& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, ',');) std::getline(values, row[name], ',');
  }
  return rows;
}

/// Counts what Patatrack found, and how much of it we find too.
struct Agreement {
  struct Share {
    int found = 0, all = 0;

    void add(bool isFound) { found += isFound, ++all; }
    [[nodiscard]] double value() const { return static_cast<double>(found) / all; }
  };
  double window;  ///< cm, between vertices
  Share hits{}, vertexTracks{}, largeVertices{};

  void add(const Outcome& ours, uint64_t event) {
    const std::vector<int64_t> ourHit = matchHits(ours.hits, ours.beamSpot, rowsOf("hits.csv", event));
    const std::vector<Chain> chains = ours.chains();
    for (const Row& track : rowsOf("tracks.csv", event)) {
      if (std::stoi(track.at("vertex")) < 0) continue;
      std::istringstream numbers(track.at("hits"));
      std::vector<int64_t> theirs;
      for (size_t hit = 0; numbers >> hit;) theirs.push_back(ourHit.at(hit));
      vertexTracks.add(std::ranges::any_of(chains, [&](const Chain& chain) {
        return std::ranges::count_if(chain, [&](uint32_t hit) { return std::ranges::count(theirs, hit) > 0; }) >= 3;
      }));
    }
    for (const Row& vertex : rowsOf("vertices.csv", event)) {
      if (std::stoi(vertex.at("ndof")) + 1 < 5) continue;
      const double theirs = std::stod(vertex.at("z"));
      largeVertices.add(std::ranges::any_of(ours.vertices.z, [&](float z) { return std::abs(z - theirs) <= window; }));
    }
  }

  /// Our number for each of their hits, or -1.
  std::vector<int64_t> matchHits(const Hits& ours, Point origin, const std::vector<Row>& theirs) {
    EXPECT_EQ(ours.module.size(), theirs.size());
    std::vector<int64_t> numbers;
    for (const Row& hit : theirs) {
      const Point position = Point{std::stof(hit.at("x")), std::stof(hit.at("y")), std::stof(hit.at("z"))} - origin;
      const auto [first, end] = std::ranges::equal_range(ours.module, std::stoi(hit.at("module")));
      int64_t match = -1;
      for (int64_t i = first - ours.module.begin(); i < end - ours.module.begin(); ++i) {
        const Point miss = position - Point{ours.x[i], ours.y[i], ours.z[i]};
        if (std::sqrt(dot(miss, miss)) <= 1e-4) match = i;
      }
      hits.add(match >= 0);
      numbers.push_back(match);
    }
    return numbers;
  }
};

class CmsEvents : public BackendTest {
 protected:
  void SetUp() override {
    if (!exists(sharedPath("data/pixel/cms"))) GTEST_SKIP() << "no data in " << sharedPath("data/pixel/cms");
    BackendTest::SetUp();
  }

  static std::vector<Outcome> outcomesWith(const Settings& settings) {
    const Detector conditions{loadPatatrackConditions(sharedPath("data/pixel/conditions")), wholeDetector().ecal};
    const auto reader =
        openInput(sharedPath("data/pixel/cms/raw.bin"), [](const std::string& what) { FAIL() << what; });
    std::vector<Outcome> outcomes;
    while (const auto record = reader->next()) {
      outcomes.push_back(reconstruct(std::get<EventView>(record->message.body), conditions, settings));
    }
    return outcomes;
  }

  static Agreement agreementWith(const Settings& settings, double window) {
    Agreement agreement{window};
    for (uint64_t event = 0; const Outcome& outcome : outcomesWith(settings)) agreement.add(outcome, event++);
    return agreement;
  }
};
INSTANTIATE_TEST_SUITE_P(, CmsEvents, testing::Values(Backend::cpu, Backend::cuda), backendName);

TEST_P(CmsEvents, PatatracksCutsGivePatatracksHitsTracksAndVertices) {
  const Agreement agreement = agreementWith(patatrackSettings(), 0.02);
  EXPECT_GE(agreement.hits.value(), 0.999);
  EXPECT_GE(agreement.vertexTracks.value(), 0.97);
  EXPECT_GE(agreement.largeVertices.value(), 0.9);
}

TEST_P(CmsEvents, TheDefaultsKeepPatatracksVertexTracksAndVertices) {
  const Agreement agreement = agreementWith({}, kSameVertex);
  EXPECT_GE(agreement.vertexTracks.value(), 0.96);
  EXPECT_GE(agreement.largeVertices.value(), 0.9);
}

TEST_P(CmsEvents, TheLeadingVertexIsPatatracksAndTheBeamIsFound) {
  const std::vector<Outcome> outcomes = outcomesWith({});
  ASSERT_EQ(outcomes.size(), 2U);
  for (uint64_t event = 0; const Outcome& ours : outcomes) {
    const Row theirs = std::ranges::max(rowsOf("vertices.csv", event++), {},
                                        [](const Row& vertex) { return std::stod(vertex.at("sum_pt2")); });
    EXPECT_NEAR(ours.vertices.z.at(0), std::stod(theirs.at("z")), kSameVertex);
    EXPECT_GE(ours.vertices.ndof[0], std::stoi(theirs.at("ndof")));
    EXPECT_EQ(ours.summary.flags, 0U);
  }
  EXPECT_LT(outcomes[0].calibration.beamOffset, 0.004);
  EXPECT_NEAR(outcomes[1].calibration.beamX, 0.0108, 0.004);
  EXPECT_NEAR(outcomes[1].calibration.beamY, 0.04, 0.004);
  EXPECT_NEAR(outcomes[1].summary.vertices, 26, 4);
}

}  // namespace
}  // namespace hairtrigger::test

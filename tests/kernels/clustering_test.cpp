// Hits against plain decoding, flood fill, and positions in double precision.
#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(Clusters);

constexpr int kRows = 160, kColumns = 416;

using Place = std::array<int, 3>;  ///< module, row, column
using Charges = std::map<Place, int>;

/// For sound fragments with one header and one trailer.
Digis decode(const RawData& raw) {
  Digis digis;
  for (size_t i = 0, first = 0; i < raw.fed.size(); first += raw.size[i++]) {
    const size_t fed = std::ranges::find(detector().feds, raw.fed[i]) - detector().feds.begin();
    for (const uint32_t word : View<uint32_t>(raw.words).subspan(first + 2, raw.size[i] - 4)) {
      const uint32_t link = word >> 26, number = word >> 21 & 31, pixel = word >> 8 & 255;
      if (word == 0 || number >= 25) continue;
      const Chip& chip = detector().chips.at((fed * 48 + link - 1) * 8 + number - 1);
      const bool innermost = detector().modules[chip.module].layer == 0;
      const uint32_t row = innermost ? pixel & 127 : 80 - pixel / 2;
      const uint32_t column = innermost ? word >> 15 & 63 : 2 * (word >> 16 & 31) + pixel % 2;
      addDigi(digis, chip.module, chip.firstRow + chip.rowStep * row, chip.firstColumn + chip.columnStep * column,
              word & 255);
    }
  }
  return digis;
}

Charges calibrate(const Digis& digis) {
  const GainScale& scale = detector().gainScale;
  Charges charges;
  for (size_t i = 0; i < digis.module.size(); ++i) {
    const Module& module = detector().modules[digis.module[i]];
    const GainCodes codes = detector().gains[module.firstGain + 2 * digis.column[i] + digis.row[i] / 80];
    const float gain = scale.gainMin + codes.gain * scale.gainStep;
    const float pedestal = scale.pedestalMin + codes.pedestal * scale.pedestalStep;
    const float vcal = digis.adc[i] * gain - pedestal * gain;
    int& charge = charges[{digis.module[i], digis.row[i], digis.column[i]}];
    charge = std::max({charge, 100, static_cast<int>(module.layer == 0 ? vcal * 50 - 670 : vcal * 47 - 60)});
  }
  return charges;
}

/// Takes the first pixel and all that are connected to it out of `charges`.
std::vector<std::pair<Place, int>> takeCluster(Charges& charges) {
  std::vector<std::pair<Place, int>> cluster{*charges.begin()};
  charges.erase(charges.begin());
  for (size_t i = 0; i < cluster.size(); ++i) {
    const auto [module, row, column] = cluster[i].first;
    for (int around = 0; around < 9; ++around) {
      const auto pixel = charges.extract({module, row + around / 3 - 1, column + around % 3 - 1});
      if (pixel) cluster.emplace_back(pixel.key(), pixel.mapped());
    }
  }
  return cluster;
}

struct Coordinate {
  double position, sigma;
  int size;
};

/// `profile` is the charge in each row or column.
Coordinate locate(const std::map<int, double>& profile, const Module& module, bool alongRows) {
  const ModuleAxis& axis = alongRows ? module.x : module.y;
  const auto edge = [&](int i) {
    return alongRows ? i + (i >= 80) + (i >= 81) - 81 : i + 2 * (i / 52) + (i % 52 > 0) - 216;
  };
  const auto big = [&](int i) { return edge(i + 1) - edge(i) - 1; };
  const auto [first, firstCharge] = *profile.begin();
  const auto [last, lastCharge] = *profile.rbegin();
  const double middle = axis.lorentzShift + axis.pitch * (edge(first + 1) + edge(last)) / 2.;
  const double path = std::abs(module.thickness * (axis.origin - middle) / module.originZ - axis.lorentzWidth);
  const double width = last == first + 1 && path <= axis.pitch ? path : axis.pitch * (2 + big(first) + big(last)) / 2.;
  const double imbalance = (lastCharge - firstCharge) / (lastCharge + firstCharge);
  const int size = std::min(1023, 8 * (edge(last + 1) - edge(first)) - static_cast<int>(8 * std::abs(imbalance)));
  const double position = middle + width * imbalance / 2;
  if (first == 0 || last + 1 == axis.pixels) return {position, alongRows ? 0.005 : 0.0085, -size};
  return {position, axis.sigma.at(last > first ? 0 : 1 + big(first)), size};
}

struct PlainHit {
  int module;
  uint32_t charge;
  Coordinate x, y;
};

std::vector<PlainHit> findHits(Charges charges) {
  std::vector<PlainHit> hits;
  while (!charges.empty()) {
    const int index = charges.begin()->first[0];
    const Module& module = detector().modules[index];
    std::map<int, double> rows, columns;
    uint32_t total = 0;
    for (const auto& [place, charge] : takeCluster(charges)) {
      rows[place[1]] += charge;
      columns[place[2]] += charge;
      total += charge;
    }
    if (total <= (module.layer == 0 ? 2000U : 4000U)) continue;
    hits.push_back({index, total, locate(rows, module, true), locate(columns, module, false)});
  }
  return hits;
}

bool isHit(const PlainHit& plain, const Hits& hits, size_t i) {
  const auto agrees = [](const Coordinate& coordinate, float position, float variance, int size) {
    return std::abs(position - coordinate.position) < 2e-6 && std::abs(std::sqrt(variance) - coordinate.sigma) < 1e-8 &&
           size == coordinate.size;
  };
  if (hits.charge[i] != plain.charge) return false;
  const Module& module = detector().modules[plain.module];
  const Point miss = module.centre + hits.xLocal[i] * module.ex + hits.yLocal[i] * module.ey - detector().beamSpot -
                     Point{hits.x[i], hits.y[i], hits.z[i]};
  return dot(miss, miss) < 1e-10 && agrees(plain.x, hits.xLocal[i], hits.varXLocal[i], hits.sizeX[i]) &&
         agrees(plain.y, hits.yLocal[i], hits.varYLocal[i], hits.sizeY[i]);
}

void expectHitsOf(const Digis& digis, const Outcome& outcome) {
  const Charges charges = calibrate(digis);
  const std::vector<PlainHit> expected = findHits(charges);
  const Hits& hits = outcome.hits;
  EXPECT_EQ(outcome.summary.digis, charges.size());
  EXPECT_EQ(outcome.summary.duplicatePixels, digis.module.size() - charges.size());
  ASSERT_EQ(hits.module.size(), expected.size());
  ASSERT_FALSE(expected.empty());
  const auto key = [&](size_t i) { return std::tuple(hits.module[i], hits.yLocal[i], hits.xLocal[i]); };
  for (size_t i = 1; i < expected.size(); ++i) ASSERT_LE(key(i - 1), key(i));
  for (const PlainHit& plain : expected) {
    size_t i = std::ranges::lower_bound(hits.module, plain.module) - hits.module.begin();
    while (i < expected.size() && !isHit(plain, hits, i)) ++i;
    ASSERT_TRUE(i < expected.size() && hits.module[i] == plain.module)
        << "no hit at " << plain.x.position << ", " << plain.y.position << " on module " << plain.module;
  }
}

template <class IsLit>
Digis pattern(uint32_t module, IsLit isLit) {
  Digis digis;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      if (isLit(row, column)) addDigi(digis, module, row, column, 60 + (7 * row + 13 * column) % 190);
    }
  }
  return digis;
}

TEST_P(Clusters, OfSimulatedRawDataAreThoseOfAFloodFill) {
  expectHitsOf(decode(collisions(50).raw), reconstruct(collisions(50).rawView()));
}

TEST_P(Clusters, OfRandomPixelsWithRepeatsAreThoseOfAFloodFill) {
  std::minstd_rand random(1);
  for (const int count : {30, 500, 1500, 2500, 15'000}) {
    SCOPED_TRACE(count);
    Digis digis;
    for (const uint32_t module : {0, 700, 1855}) {
      for (int i = 0; i < count; ++i) {
        const uint32_t row = random() % kRows;
        const uint32_t column = (kColumns - 3 + random() % (count / 40 + 6)) % kColumns;  // dense, and at both ends
        addDigi(digis, module, row, column, random() % 256);
      }
    }
    expectHitsOf(digis, reconstruct(viewOf(digis)));
  }
}

TEST_P(Clusters, OfAwkwardShapesAreWhole) {
  const std::vector<std::pair<Digis, uint32_t>> shapes{
      {pattern(5, [](int, int column) { return column < 100; }), 1},                            // solid
      {pattern(5, [](int row, int column) { return column < 190 && (row + column) % 2; }), 1},  // checkerboard
      {pattern(5, [](int row, int column) { return row % 2 == 0 && column % 4 == 0; }), 80 * 104},
      {pattern(5, [](int row, int column) { return row % 8 == 0 || column == (row / 8 % 2) * (kColumns - 1); }), 1}};
  for (const auto& [digis, clusters] : shapes) {
    const Outcome outcome = reconstruct(viewOf(digis));
    EXPECT_EQ(outcome.summary.flags, 0U);
    EXPECT_EQ(outcome.summary.hits, clusters);
    expectHitsOf(digis, outcome);
  }
}

TEST_P(Clusters, NoAddressOrAdcValueIsSpecial) {
  Digis digis;
  for (const uint32_t module : {0, 1, 1855}) {
    addDigi(digis, module, 0, 0, 255);
    addDigi(digis, module, 1, 0, 0);
    addDigi(digis, module, kRows - 1, 0);
    addDigi(digis, module, 0, 1);
    addDigi(digis, module, kRows - 1, kColumns - 1);
  }
  const Outcome outcome = reconstruct(viewOf(digis));
  EXPECT_EQ(outcome.summary.hits, 9U);
  expectHitsOf(digis, outcome);
}

}  // namespace
}  // namespace hairtrigger::test

// The figures are the CMS Collaboration's: CMSSW's default conditions (Apache-2.0), and the endcaps' real layout.
#include "config/detector/nominal_ecal.hpp"

#include <algorithm>

namespace hairtrigger::ecal {
namespace {

/// Rows up to this one, and their mirror images.
struct Band {
  int32_t lastIy;
  EndcapRow row;
};
using Millionths = std::array<double, triangle(kPulseSamples)>;

// clang-format off
constexpr std::array<Band, 15> kBands{{
    {3, {41, 50}}, {5, {36, 50}}, {8, {26, 50}}, {13, {21, 50}}, {15, {16, 50}}, {20, {14, 50}}, {25, {9, 50}},
    {35, {6, 50}}, {39, {4, 50}}, {40, {4, 45}}, {41, {1, 43}}, {42, {1, 42}}, {43, {1, 41}}, {45, {1, 40}},
    {50, {1, 39}},}};

constexpr Pulse kBarrelPulse{{
    0.0113979F, 0.758151F, 1, 0.887744F, 0.673548F, 0.474332F,
    0.319561F, 0.215144F, 0.147464F, 0.101087F, 0.0693181F, 0.0475044F}};
constexpr Pulse kEndcapPulse{{
    0.116442F, 0.756246F, 1, 0.897182F, 0.686831F, 0.491506F,
    0.344111F, 0.245731F, 0.174115F, 0.123361F, 0.0874288F, 0.061957F}};

constexpr Millionths kBarrelCovariance{
    3.001,
    12.33, 61.54,
    0, 0, 0,
    -4.416, -22, 0, 8.319,
    -4.571, -23.09, 0, 8.545, 9.182,
    -3.614, -18.38, 0, 6.792, 7.219, 6.016,
    -2.636, -13.73, 0, 5.059, 5.388, 4.437, 3.602,
    -1.286, -7.334, 0, 2.678, 2.853, 2.385, 1.917, 1.375,
    -0.841, -5.088, 0, 1.816, 1.944, 1.636, 1.322, 0.91, 0.9115,
    -0.5296, -3.745, 0, 1.223, 1.324, 1.118, 0.9079, 0.6455, 0.6062, 0.7217,
    0, -2.428, 0, 0.8245, 0.9083, 0.7754, 0.6529, 0.4693, 0.4436, 0.4862, 0.6509,
    0, 0, 0, 0.5589, 0.6335, 0.5556, 0.4752, 0.3657, 0.3422, 0.3768, 0.4418, 0.6142,};
constexpr Millionths kEndcapCovariance{
    39.41,
    33.33, 28.62,
    0, 0, 0,
    -14.49, -12.44, 0, 5.84,
    -16.61, -14.31, 0, 6.649, 7.966,
    -14.24, -12.33, 0, 5.72, 6.898, 6.341,
    -11.83, -10.32, 0, 4.812, 5.794, 5.347, 4.854,
    -6.842, -5.883, 0, 2.708, 3.157, 2.859, 2.628, 1.863,
    -4.915, -4.154, 0, 1.869, 2.184, 1.991, 1.809, 1.296, 1.217,
    -3.411, -2.902, 0, 1.33, 1.567, 1.431, 1.289, 0.8882, 0.8669, 0.9522,
    0, -2.128, 0, 0.9186, 1.084, 0.9839, 0.902, 0.6108, 0.5751, 0.6717, 0.7911,
    0, 0, 0, 0.6446, 0.7575, 0.6886, 0.6146, 0.4283, 0.3882, 0.4293, 0.5493, 0.7027,};

constexpr std::array<Correlations, 2 * kGains> kCorrelations{{
    {{1, 0.71073F, 0.55721F, 0.46089F, 0.40449F, 0.35931F, 0.33924F, 0.32439F, 0.31581F, 0.30481F}},
    {{1, 0.70946F, 0.58021F, 0.49846F, 0.45006F, 0.41366F, 0.39699F, 0.38478F, 0.37847F, 0.37055F}},
    {{1, 0.73354F, 0.64442F, 0.58851F, 0.55425F, 0.53082F, 0.51916F, 0.51097F, 0.50732F, 0.50409F}},
    {{1, 0.71373F, 0.44825F, 0.30152F, 0.21609F, 0.14786F, 0.11772F, 0.10165F, 0.09465F, 0.08098F}},
    {{1, 0.71217F, 0.47464F, 0.34056F, 0.26282F, 0.20287F, 0.17734F, 0.16256F, 0.15618F, 0.14443F}},
    {{1, 0.72698F, 0.62048F, 0.55691F, 0.51848F, 0.49147F, 0.47813F, 0.47007F, 0.46621F, 0.46265F}},}};
// clang-format on

PulseCovariance covarianceOf(const Millionths& millionths) {
  PulseCovariance covariance{};
  std::ranges::transform(millionths, covariance.begin(), [](double x) { return static_cast<float>(x / 1e6); });
  return covariance;
}

}  // namespace

std::vector<uint32_t> cellsOf(const EndcapRows& rows) {
  std::vector<uint32_t> cells;
  for (uint32_t cell = 0; cell < kCells; ++cell) {
    const Site site(cell);
    const int32_t ix = std::min(site.column + 1, kEndcapSide - site.column);
    if (site.barrel || (ix >= rows[site.row].firstIx && ix <= rows[site.row].lastIx)) cells.push_back(cell);
  }
  return cells;
}

Detector nominalDetector() {
  EndcapRows rows{};
  for (int32_t row = 0; row < kEndcapSide; ++row) {
    rows[row] = std::ranges::lower_bound(kBands, std::min(row + 1, kEndcapSide - row), {}, &Band::lastIy)->row;
  }
  const Crystal barrel{{{{200, 1.1F, 1}, {200, 0.9F, 2}, {200, 0.62F, 12}}}, 0.035F, 0, 0};
  const Crystal endcap{{{{200, 2.5F, 1}, {200, 2, 2}, {200, 1.4F, 12}}}, 0.06F, 1, 1};
  std::vector<Crystal> crystals(kCells, barrel);
  std::fill(crystals.begin() + kBarrelCells, crystals.end(), endcap);
  return {.id = "nominal",
          .cells = cellsOf(rows),
          .dead = {},
          .noisy = {},
          .crystals = std::move(crystals),
          .timeConstants = std::vector<float>(kCells),
          .positions = {},
          .pulses = {kBarrelPulse, kEndcapPulse},
          .covariances = {covarianceOf(kBarrelCovariance), covarianceOf(kEndcapCovariance)},
          .correlations = kCorrelations};
}

}  // namespace hairtrigger::ecal

// A beam at (x, y) from the assumed one gives its tracks tip = x sin(phi) - y cos(phi). Fakes and decays would pull a
// plain fit, and a cut around the assumed beam would bias it. So tracks are kept in a histogram, and the fit narrows a
// window around its own curve.
#include "kernels/trigger/beam_spot.hpp"

#include <algorithm>
#include <functional>

#include "kernels/trigger/angles.hpp"

namespace hairtrigger::trigger {
namespace {

constexpr uint32_t kPhiBins = 128, kTipBins = 256;
constexpr float kPhiBin = 2 * kPi / kPhiBins, kMaxTip = 0.2F, kTipBin = 2 * kMaxTip / kTipBins;

// Precise tracks only: the track finder prefers a small tip, which pulls by the square of the resolution.
constexpr float kMinPt = 1, kMaxSigmaTip = 0.008F;
constexpr uint8_t kMinHits = 4;

constexpr double kFirstWindow = 0.4, kLastWindow = 0.02, kNarrowing = 0.7;
constexpr int kRounds = 20;
constexpr uint64_t kMinTracks = 100;
constexpr int64_t kMinVertices = 20;   // to average over the beam's width
constexpr double kBeamWidth = 0.0015;  // standard deviation in x and y, as at the LHC
constexpr double kMaxError = 0.005;
constexpr float kOriginGrid = 0.125F;
constexpr float kZUnit = 0.001F, kMaxZ = 100;

struct Bin {
  double alongX, alongY;  ///< the tip's derivatives
  double tip;             ///< from the fit's origin
  double tracks;
};

/// The normal equations of a fit in x and y.
struct Normal {
  double xx = 0, xy = 0, yy = 0, x = 0, y = 0;

  void add(const Bin& bin, double weight, double residual) {
    xx += weight * bin.alongX * bin.alongX;
    xy += weight * bin.alongX * bin.alongY;
    yy += weight * bin.alongY * bin.alongY;
    x += weight * bin.alongX * residual;
    y += weight * bin.alongY * residual;
  }
  [[nodiscard]] double determinant() const { return xx * yy - xy * xy; }
};

struct Transverse {
  double x = 0, y = 0, errorX = 0, errorY = 0, tracks = 0;
};

/// With Tukey's weights (1 - u^2)^2, where u is the residual over the window, and the errors of such an M-estimate.
Transverse fitTransverse(const std::vector<Bin>& bins) {
  Transverse fit;
  double window = kFirstWindow;
  for (int round = 0; round < kRounds; ++round, window = std::max(kNarrowing * window, kLastWindow)) {
    Normal normal;
    double weights = 0, slopes = 0, scatter = 0;
    fit.tracks = 0;
    for (const Bin& bin : bins) {
      const double residual = bin.tip - fit.x * bin.alongX - fit.y * bin.alongY;
      const double u2 = square(residual / window);
      if (u2 >= 1) continue;
      normal.add(bin, bin.tracks * square(1 - u2), residual);
      fit.tracks += bin.tracks;
      weights += bin.tracks * square(1 - u2);
      slopes += bin.tracks * (1 - u2) * (1 - 5 * u2);
      scatter += bin.tracks * square(square(1 - u2) * residual);
    }
    const double determinant = normal.determinant();
    fit.x += (normal.yy * normal.x - normal.xy * normal.y) / determinant;
    fit.y += (normal.xx * normal.y - normal.xy * normal.x) / determinant;
    const double variance = scatter * weights / square(slopes) / determinant;
    fit.errorX = sqrt(variance * normal.yy);
    fit.errorY = sqrt(variance * normal.xx);
  }
  return fit;
}

/// The unit vector in the middle of each bin of azimuth.
const std::array<Point, kPhiBins>& directions() {
  static const auto table = [] {
    std::array<Point, kPhiBins> all;
    for (uint32_t row = 0; row < kPhiBins; ++row) {
      const float phi = (row + 0.5F) * kPhiBin - kPi;
      all[row] = {cosine(phi), cosine(angleBetween(phi, kPi / 2)), 0};
    }
    return all;
  }();
  return table;
}

/// (x, y) is the sample's assumed beam spot, from the fit's origin.
void addBins(std::vector<Bin>& bins, const BeamSpotSums::Sample& sample, double x, double y) {
  for (uint32_t row = 0; row < sample.tracks.size() / kTipBins; ++row) {
    const Point direction = directions()[row];
    for (uint32_t column = 0; column < kTipBins; ++column) {
      const uint32_t tracks = sample.tracks[row * kTipBins + column];
      const double tip = (column + 0.5) * kTipBin - kMaxTip + x * direction.y - y * direction.x;
      if (tracks != 0) bins.push_back({direction.y, -direction.x, tip, static_cast<double>(tracks)});
    }
  }
}

}  // namespace

void BeamSpotSums::add(const ResultView& result) {
  const TrackColumns<View>& tracks = result.tracks;
  if (tracks.pt.empty()) return;
  // Each event may have an origin of its own, so its tips are taken from the nearest point of a grid.
  const auto onGrid = [](float x) { return kOriginGrid * nearestWhole(x / kOriginGrid); };
  const Point origin{onGrid(result.beamSpot.x), onGrid(result.beamSpot.y), result.beamSpot.z};
  const Point beam = result.beamSpot - origin;
  Sample& sample = samples_[{origin.x, origin.y, origin.z}];
  sample.tracks.resize(kPhiBins * kTipBins);
  const auto& direction = directions();
  onVertex_.assign(result.vertices.z.size() + 1, 0);
  for (size_t i = 0; i < tracks.pt.size() && tracks.pt[i] >= kMinPt; ++i) {
    const int32_t row = to_int(clamped((tracks.phi[i] + kPi) * (1 / kPhiBin), 0.F, kPhiBins - 1.F));
    const float tip = tracks.tip[i] + beam.x * direction[row].y - beam.y * direction[row].x;
    const float column = clamped((tip + kMaxTip) * (1 / kTipBin), 0.F, kTipBins - 1.F);
    const uint32_t used =
        +(tracks.hitCount[i] >= kMinHits) & +(tracks.sigmaTip[i] <= kMaxSigmaTip) & +(abs(tip) < kMaxTip);
    sample.tracks[row * kTipBins + to_int(column)] += used;
    onVertex_[lesser<size_t>(tracks.vertex[i], onVertex_.size() - 1)] += used;
  }
  onVertex_.pop_back();  // the tracks of no vertex
  for (const int64_t count : onVertex_) sample.siblings += count * (count - 1);
  for (const float z : result.vertices.z) {
    const int64_t units = to_int(nearestWhole(clamped(z, -kMaxZ, kMaxZ) * (1 / kZUnit)));
    ++sample.vertices;
    sample.sumZ += units;
    sample.sumZ2 += units * units;
  }
}

void BeamSpotSums::merge(const BeamSpotSums& other) {
  for (const auto& [assumed, theirs] : other.samples_) {
    Sample& sample = samples_[assumed];
    sample.tracks.resize(theirs.tracks.size());
    std::ranges::transform(sample.tracks, theirs.tracks, sample.tracks.begin(), std::plus{});
    sample.siblings += theirs.siblings;
    sample.vertices += theirs.vertices;
    sample.sumZ += theirs.sumZ;
    sample.sumZ2 += theirs.sumZ2;
  }
}

BeamSpot BeamSpotSums::fit() const {
  if (samples_.empty()) return {};
  const auto [originX, originY, originZ] = samples_.begin()->first;
  std::vector<Bin> bins;
  double siblings = 0, vertices = 0, sumZ = 0, sumZ2 = 0;
  for (const auto& [assumed, sample] : samples_) {
    addBins(bins, sample, assumed[0] - originX, assumed[1] - originY);
    const double shift = (assumed[2] - originZ) / kZUnit;
    siblings += sample.siblings;
    vertices += sample.vertices;
    sumZ += sample.sumZ + shift * sample.vertices;
    sumZ2 += sample.sumZ2 + shift * (2. * sample.sumZ + shift * sample.vertices);
  }
  const Transverse fit = fitTransverse(bins);
  const auto tracks = static_cast<uint64_t>(fit.tracks);
  if (!(tracks >= kMinTracks && vertices >= kMinVertices && fit.errorX < kMaxError && fit.errorY < kMaxError)) {
    return {.position = {}, .error = {}, .tracks = tracks};
  }
  const double meanZ = sumZ / vertices;
  const double width = kZUnit * sqrt(std::max(sumZ2 - meanZ * sumZ, 0.) / (vertices - 1));
  // The fit takes tracks to be independent, but those of a vertex share its offset within the beam.
  const double shared = square(kBeamWidth / fit.tracks) * siblings;
  const auto point = [](double x, double y, double z) {
    return Point{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };
  return {.position = point(originX + fit.x, originY + fit.y, originZ + kZUnit * meanZ),
          .error = point(sqrt(square(fit.errorX) + shared), sqrt(square(fit.errorY) + shared), width / sqrt(vertices)),
          .widthZ = static_cast<float>(width),
          .tracks = tracks,
          .valid = true};
}

}  // namespace hairtrigger::trigger

#include "simulation/sensor.hpp"

#include <algorithm>
#include <utility>

namespace hairtrigger::simulation {
namespace {

// Ionisation at beta = 1, in electrons per cm: a steady part, and single collisions with a 1/E² spectrum, whose sum
// over the segments of a path tends to Landau's distribution.
constexpr float kSteadyCharge = 5.1e5F, kLandauWidth = 6e4F;
constexpr float kMaxSlowFactor = 5;                          // bounds 1/beta²
constexpr float kSegment = 0.008F, kMaxPathInSensor = 0.4F;  // cm
constexpr float kSegmentPitches = 0.9F;                      // at most, so that a segment falls on two pixels

// A hard collision makes a delta ray, which carries its charge away in a line.
constexpr float kDeltaRayCharge = 3e4F, kMaxDeltaRayCharge = 4e5F;
constexpr float kDeltaRayDensity = 2.4e6F;  // electrons per cm

constexpr float kDiffusion = 0.0003F;  // half width of the charge cloud, in cm

/// How a stretch of an axis falls on pixels.
class AxisMap {
 public:
  struct Split {
    int pixel;    ///< may be outside the module
    float share;  ///< the rest goes to the next pixel
  };

  /// Keeps its table if the axis has the same edges as the last.
  void use(const PixelDetector& detector, const ModuleAxis& axis) {
    perPitch_ = 1 / axis.pitch;
    const View<int16_t> edges = View<int16_t>(detector.edges).subspan(axis.firstEdge, axis.pixels + 1);
    if (edges.data() == edges_.data() && edges.size() == edges_.size()) return;
    edges_ = edges;
    pixelAt_.clear();
    for (int pixel = 0; pixel < axis.pixels; ++pixel) pixelAt_.resize(edges[pixel + 1] - edges[0], pixel);
  }

  [[nodiscard]] Split split(float centre, float halfWidth) const {
    const float low = (centre - halfWidth) * perPitch_;
    const float fromStart = low - edges_.front();
    if (fromStart >= static_cast<float>(pixelAt_.size())) return {pixelAt_.back() + 1, 1};
    const int pixel = fromStart < 0 ? -1 : pixelAt_[static_cast<int>(fromStart)];
    return {pixel, std::min(1.F, (edges_[pixel + 1] - low) / (2 * halfWidth * perPitch_))};
  }

 private:
  float perPitch_ = 0;
  View<int16_t> edges_;
  std::vector<int> pixelAt_;  ///< for each pitch from the first edge
};

/// Collects the charge of one module at a time.
class Sensor {
 public:
  Sensor(const PixelDetector& detector, const Model& model, Random& random)
      : detector_(detector), model_(model), random_(random) {}

  void use(uint16_t module) {
    index_ = module;
    module_ = &detector_.modules[module];
    x_.use(detector_, module_->x);
    y_.use(detector_, module_->y);
    charge_.resize(std::max<size_t>(charge_.size(), module_->x.pixels * module_->y.pixels));
  }

  void ionise(const Crossing& crossing) {
    const float path = std::min(module_->thickness / std::abs(crossing.direction.z), kMaxPathInSensor);
    const float slow = std::min(1 / (crossing.beta * crossing.beta), kMaxSlowFactor);
    const Point start = Point{crossing.x, crossing.y, 0} - path / 2 * crossing.direction;
    forEachSegment(start, crossing.direction, path, [&](Point middle, Point extent, float segment) {
      const float collision = slow * segment * kLandauWidth / random_.uniform();
      const bool escapes = collision > kDeltaRayCharge;
      deposit(middle, extent, slow * segment * kSteadyCharge + (escapes ? 0 : collision));
      if (escapes) addDeltaRay(middle, crossing.direction, std::min(collision, kMaxDeltaRayCharge));
    });
  }

  void add(const NoiseHit& hit) { add(hit.row, hit.column, model_.threshold.orLast(module_->layer) + hit.charge); }

  /// Also clears the module.
  void readOut(const PixelSettings& settings, Digis& digis) {
    const GainScale& scale = detector_.gainScale;
    for (const auto& [row, column] : touched_) {
      const float charge = std::exchange(chargeAt(row, column), 0) + random_.normal(model_.noise);
      if (charge < model_.threshold.orLast(module_->layer)) continue;
      const GainCodes codes =
          detector_.gains[module_->firstGain + column * module_->gainsPerColumn + row / scale.rowsPerBlock];
      const float gain = scale.gainMin + codes.gain * scale.gainStep;
      const float pedestal = scale.pedestalMin + codes.pedestal * scale.pedestalStep;
      const float vcal = (charge - settings.offset(module_->layer)) / settings.slope(module_->layer);
      const float linear = vcal / gain + pedestal;
      const float adc = linear - std::max(linear - settings.kneeAdc, 0.F) * (1 - 1 / settings.kneeFactor);
      digis.module.push_back(index_);
      digis.row.push_back(row);
      digis.column.push_back(column);
      digis.adc.push_back(
          static_cast<uint16_t>(std::max(0.F, std::min(static_cast<float>(model_.maxAdc), adc + 0.5F))));
    }
    touched_.clear();
  }

 private:
  template <class Visit>
  void forEachSegment(Point start, Point direction, float path, Visit visit) const {
    const auto pitches = [&](const ModuleAxis& axis, float along) {
      return std::abs(along - axis.lorentzWidth / module_->thickness * direction.z) / axis.pitch;
    };
    const float perCm = std::max(pitches(module_->x, direction.x), pitches(module_->y, direction.y)) / kSegmentPitches;
    const int segments = 1 + static_cast<int>(path * std::clamp(perCm, 1 / kSegment, 1 / kDiffusion));
    const float segment = path / segments;
    for (int i = 0; i < segments; ++i) visit(start + (i + 0.5F) * segment * direction, segment * direction, segment);
  }

  void addDeltaRay(Point start, Point parent, float charge) {
    forEachSegment(start, unit(random_.across(parent, 1)), charge / kDeltaRayDensity,
                   [&](Point middle, Point extent, float segment) {
                     if (std::abs(middle.z) < module_->thickness / 2)
                       deposit(middle, extent, segment * kDeltaRayDensity);
                   });
  }

  /// The field drags the charge sideways as it drifts: by minus the Lorentz shift from the middle plane, and by the
  /// Lorentz width more from the top face than from the bottom.
  [[nodiscard]] AxisMap::Split drift(const AxisMap& map, const ModuleAxis& axis, float position, float extent,
                                     float depth, float depthExtent) const {
    const float slope = axis.lorentzWidth / module_->thickness;
    const float spread = (extent - slope * depthExtent) / 2;
    return map.split(position - axis.lorentzShift - slope * depth,
                     std::sqrt(spread * spread + kDiffusion * kDiffusion));
  }

  void deposit(Point middle, Point extent, float charge) {
    const auto [row, inRow] = drift(x_, module_->x, middle.x, extent.x, middle.z, extent.z);
    const auto [column, inColumn] = drift(y_, module_->y, middle.y, extent.y, middle.z, extent.z);
    add(row, column, charge * inRow * inColumn);
    add(row + 1, column, charge * (1 - inRow) * inColumn);
    add(row, column + 1, charge * inRow * (1 - inColumn));
    add(row + 1, column + 1, charge * (1 - inRow) * (1 - inColumn));
  }

  void add(uint32_t row, uint32_t column, float charge) {
    if (charge <= 0 || row >= module_->x.pixels || column >= module_->y.pixels) return;
    float& sum = chargeAt(row, column);
    if (sum == 0) touched_.emplace_back(row, column);
    sum += charge;
  }

  float& chargeAt(uint32_t row, uint32_t column) { return charge_[row * module_->y.pixels + column]; }

  const PixelDetector& detector_;
  const Model& model_;
  Random& random_;
  uint16_t index_ = 0;
  const Module* module_ = nullptr;
  AxisMap x_, y_;
  std::vector<float> charge_;
  std::vector<std::pair<uint16_t, uint16_t>> touched_;
};

}  // namespace

Digis digitise(const PixelDetector& detector, const PixelSettings& settings, const Model& model,
               View<Crossing> crossings, Random& random, View<NoiseHit> noise) {
  std::vector<std::vector<const Crossing*>> byModule(detector.modules.size());
  for (const Crossing& crossing : crossings) byModule[crossing.module].push_back(&crossing);
  Digis digis;
  Sensor sensor(detector, model, random);
  for (size_t module = 0; module < byModule.size(); ++module) {
    sensor.use(static_cast<uint16_t>(module));
    for (const Crossing* crossing : byModule[module]) sensor.ionise(*crossing);
    for (const NoiseHit& hit : std::ranges::equal_range(noise, module, {}, &NoiseHit::module)) sensor.add(hit);
    sensor.readOut(settings, digis);
  }
  return digis;
}

}  // namespace hairtrigger::simulation

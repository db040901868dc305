#include "simulation/misalignment.hpp"

namespace hairtrigger::simulation {
namespace {

/// Of a rigid body, by a small angle.
struct Motion {
  Motion(const Displacement& sigma, float scale, Random& random)
      : shift(random.normalVector(scale * sigma.shift)), rotation(random.normalVector(scale * sigma.rotation)) {}

  void move(Module& module, Point pivot) const {
    module.centre = module.centre + shift + cross(rotation, module.centre - pivot);
    for (Point* axis : {&module.ex, &module.ey, &module.ez}) *axis = *axis + cross(rotation, *axis);
  }

  Point shift, rotation;
};

}  // namespace

void misalign(PixelDetector& detector, const Misalignment& misalignment, Random& random) {
  const auto halvesOf = [&](size_t structures) {
    std::vector<Motion> halves;
    while (halves.size() < 2 * structures) halves.emplace_back(misalignment.structures, std::sqrt(0.5F), random);
    return halves;
  };
  constexpr size_t kBarrel = 0, kMinusEndcap = 1, kPlusEndcap = 2, kParts = 3;
  const std::vector<Motion> parts = halvesOf(kParts), layers = halvesOf(detector.layers.size());
  for (Module& module : detector.modules) {
    const size_t part = detector.layers[module.layer].barrel ? kBarrel
                        : module.centre.z < 0                ? kMinusEndcap
                                                             : kPlusEndcap;
    const size_t half = module.centre.x < 0 ? 0 : 1;
    Motion(misalignment.modules, 1, random).move(module, module.centre);
    layers[2 * size_t{module.layer} + half].move(module, {});
    parts[2 * part + half].move(module, {});
  }
}

}  // namespace hairtrigger::simulation

// One hit from each of a pack of chains.
#pragma once

#include "kernels/tracks/helix_fit.hpp"

namespace hairtrigger {

template <class Real>
class HitPack {
 public:
  /// The hits first[0], first[stride], ...; lanes past the `filled` ones repeat the last.
  HOST_DEVICE HitPack(const Context& context, const Work& work, const uint32_t* first, uint32_t stride,
                      uint32_t filled) {
    for (uint32_t lane = 0; lane < kLanes<Real>; ++lane) {
      hits_[lane] = work.hits + first[size_t{lesser(lane, filled - 1)} * stride];
      sensors_[lane] = context.sensors + hits_[lane]->module;
    }
  }

  [[nodiscard]] HOST_DEVICE Vector3<Real> position() const {
    return gatherQuad<Real>([&](uint32_t lane) -> auto& { return hits_[lane]->positionAndPhi; }).xyz;
  }

  [[nodiscard]] HOST_DEVICE Vector3<Real> position(const Corrections& corrections) const {
    return corrections.shifted ? position() - corrections.barrel.of(sensor(&Sensor::barrelParts).xyz) : position();
  }

  template <class T>
  [[nodiscard]] HOST_DEVICE Real field(T Hit::* member) const {
    return gather<Real>([&](uint32_t lane) { return static_cast<float>(hits_[lane]->*member); });
  }

  [[nodiscard]] HOST_DEVICE Quad<Real> sensor(Quad<float> Sensor::* member) const {
    return gatherQuad<Real>([&](uint32_t lane) -> auto& { return sensors_[lane]->*member; });
  }

  [[nodiscard]] HOST_DEVICE Measurement<Real> measurement(const Corrections& corrections) const {
    const Quad<Real> ex = sensor(&Sensor::exAndMaterial);
    return {position(corrections),
            ex.xyz,
            sensor(&Sensor::eyAndHalfX).xyz,
            field(&Hit::varX) + corrections.hitVariance,
            field(&Hit::varY) + corrections.hitVariance,
            ex.w};
  }

 private:
  std::array<const Hit*, kLanes<Real>> hits_;
  std::array<const Sensor*, kLanes<Real>> sensors_;
};

}  // namespace hairtrigger

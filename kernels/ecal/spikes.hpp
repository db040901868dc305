// Tells a shower, which lights every crystal around it, from what one faulty channel or two neighbours can fake.
#pragma once

#include "kernels/ecal/clock.hpp"

namespace hairtrigger::ecal {

struct Deposit {
  uint32_t cell;
  float energy;
};

/// Reads only what earlier stages wrote, so any thread may judge any hit.
struct SpikeFinder {
  const Scene& scene;
  const Clock& clock;

  /// kUnmeasured if the crystal is dead or absent, or its frame is bad; 0 if it was not read out.
  [[nodiscard]] HOST_DEVICE float measuredAt(uint32_t cell) const {
    const uint32_t hit = scene.work.hitAt(cell);
    const float energy = hit != kNone ? scene.work.measured[hit] : 0;
    return holds(scene.tables.working, cell) ? energy : kUnmeasured;
  }

  [[nodiscard]] HOST_DEVICE bool isSpike(Deposit own, float sinTheta) const {
    constexpr float kWeakerShare = 0.25F;  // of the threshold; the weaker of two neighbours is a spike from there on
    const float leastEt = holds(scene.tables.noisy, own.cell) ? 0 : scene.settings.spikes.minEt;
    if (own.energy * sinTheta <= kWeakerShare * leastEt) return false;
    // A particle that hits a photodiode makes no scintillation light, so its pulse is early.
    if (own.energy * sinTheta > leastEt && clock.lateness(scene, scene.work.hitAt(own.cell)) < 0) return true;
    // A crystal shares the verdict on a brighter neighbour.
    Deposit partner = brightestBeside(own.cell);
    if (partner.energy > own.energy) {
      own = partner;
      partner = brightestBeside(own.cell);
    }
    const float pair = own.energy + lesser(partner.energy, own.energy);
    return pair * sinTheta > leastEt && isAlone(own.cell, partner.cell, pair);
  }

 private:
  [[nodiscard]] HOST_DEVICE Deposit brightestBeside(uint32_t centre) const {
    Deposit brightest{kNoCell, 0};
    forEachNeighbour(centre, [&](uint32_t cell, int32_t, int32_t) {
      const float energy = measuredAt(cell);
      if (energy > brightest.energy) brightest = {cell, energy};
    });
    return brightest;
  }

  /// CMS's Swiss cross, for a pair. What one of its six sides holds is fitted to the other neighbours of the centre.
  [[nodiscard]] HOST_DEVICE bool isAlone(uint32_t centre, uint32_t partner, float pair) const {
    constexpr float kSides = 6;
    constexpr float kCorner = 0.35F;  // what a shower leaves in a diagonal neighbour, over what it leaves in a side
    const float pileUp = pileUpAround(centre, pair);
    float sum = 0, norm = 0, seen = 0;
    forEachNeighbour(centre, [&](uint32_t cell, int32_t rows, int32_t columns) {
      const float energy = measuredAt(cell);
      if (energy == kUnmeasured) return;
      seen += 1;
      if (cell == partner) return;
      const float shape = rows != 0 && columns != 0 ? kCorner : 1;
      sum += shape * (energy - pileUp);
      norm += square(shape);
    });
    const float side = sum > 0 ? sum / norm : 0;
    // A neighbour that is not seen may be a bright one, so each lowers the demand by a tenth.
    const float demand = (1 - scene.settings.spikes.maxSwissCross) * (0.2F + 0.1F * seen);
    return kSides * side < demand * pair;
  }

  /// The energy in a crystal that would be there anyway, from the border of the 5 x 5 around the centre.
  [[nodiscard]] HOST_DEVICE float pileUpAround(uint32_t centre, float pair) const {
    constexpr float kLargest = 0.02F;  // of the pair; more is another particle's
    constexpr float kNotTail = 0.75F;  // the border also holds the tail of a real shower
    const Site site(centre);
    float sum = 0, seen = 0;
    UNROLL_ALL for (int32_t i = 0; i < 25; ++i) {
      const int32_t rows = i / 5 - 2, columns = i % 5 - 2;
      if (rows * rows < 4 && columns * columns < 4) continue;
      const float energy = measuredAt(site.step(rows, columns));
      sum += clamped(energy, 0.F, kLargest * pair);
      seen += energy != kUnmeasured ? 1 : 0;
    }
    return kNotTail * sum / greater(seen, 1.F);
  }
};

}  // namespace hairtrigger::ecal

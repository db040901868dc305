// The pixels' chips, links and FEDs, with their faults.
#pragma once

#include <functional>

#include "simulation/faults.hpp"
#include "simulation/fed_encoder.hpp"
#include "simulation/random.hpp"
#include "simulation/sensor.hpp"

namespace hairtrigger::simulation {

class PixelReadout {
 public:
  /// How the links and FEDs fare in one event.
  struct State {
    enum class Fed : uint8_t { sound, missing, stale, corrupt };

    std::vector<Fed> feds;
    std::vector<bool> silentLinks;  ///< with those of FEDs that are not sound
    std::vector<LinkError> errors;
  };

  /// Keeps a reference to the detector. Draws the faults that last the whole run.
  PixelReadout(const PixelDetector& detector, const ReadoutFaults& faults, Random random);

  [[nodiscard]] State drawState(Random& random) const;
  [[nodiscard]] std::vector<NoiseHit> drawNoise(Random& random) const;

  /// Whether the event's data can show this crossing.
  [[nodiscard]] bool reads(const State& state, const Crossing& crossing) const;

  /// Those of the chips and links that work.
  [[nodiscard]] Digis read(const State& state, const Digis& digis) const;

  /// `earlier` gives the digis of the event before, and is called only if a FED is stale.
  [[nodiscard]] RawData send(const State& state, const Digis& digis, uint32_t eventNumber,
                             const std::function<Digis()>& earlier) const;

 private:
  /// A chip, by its pixel of the lowest row and column.
  struct Corner {
    uint16_t module = 0, row = 0, column = 0;

    auto operator<=>(const Corner&) const = default;
  };

  [[nodiscard]] bool reads(const State& state, uint16_t module, uint32_t row, uint32_t column) const;

  const PixelDetector& detector_;
  ReadoutFaults faults_;
  FedEncoder encoder_;
  std::vector<Corner> deadChips_, noisyChips_;       ///< sorted
  std::vector<uint32_t> stuckLinks_, workingLinks_;  ///< those that are cabled
};

}  // namespace hairtrigger::simulation

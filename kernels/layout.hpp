// Gives an event its share of a batch's memory, and reads its result back.
#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/pixel/fragments.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

/// Where an event's input goes.
class InputStore {
 public:
  virtual ~InputStore() = default;

  /// Returns where the stages will find the bytes. `lasting` ones stay valid until the batch is collected.
  virtual const void* put(std::span<const std::byte> bytes, bool lasting) = 0;
};

/// Scales capacities up to the limits in the settings.
inline constexpr float kAllRoom = 1e9F;

class Layout {
 public:
  /// Reads no memory that the context points to.
  Layout(const Context& context, const PixelDetector& detector, bool keepHits);

  /// Capacities that ordinary events of this size stay well within, times `room`.
  [[nodiscard]] Work plan(const EventView& event, float room) const;

  /// The plan of an event of memory.digis raw words, or digis if the detector has no FEDs.
  [[nodiscard]] Work usualPlan() const;

  /// The plan of an event at every limit.
  [[nodiscard]] Work largestPlan() const;

  /// An upper bound on what `stage` puts.
  [[nodiscard]] size_t inputBytes(const Work& plan) const;

  void stage(const EventView& event, Work& plan, InputStore& store) const;
  void placeArrays(Work& plan, Arena& arena) const;
  void placeOutput(Work& plan, Arena& arena) const;

  /// The output must be readable here at the addresses that the stages wrote to.
  [[nodiscard]] ResultView resultOf(const Work& work) const;

  /// Whether more room could give another result.
  [[nodiscard]] bool ranOutOfRoom(const Work& work) const;

  /// Where the event found its beam, if it should be searched again from there.
  [[nodiscard]] static std::optional<Point> beamToSearchFrom(const Work& work);

 private:
  [[nodiscard]] Capacity capacityFor(const Input& input, float room) const;

  Context context_;
  FragmentFinder fragments_;
  bool hasFeds_;
  Point beamSpot_;
  bool keepHits_;
};

}  // namespace hairtrigger

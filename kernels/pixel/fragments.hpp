// Finds each FED's fragment in an event, on the host, and judges it against the others.
#pragma once

#include <unordered_map>
#include <vector>

#include "kernels/event.hpp"
#include "kernels/pixel/detector.hpp"

namespace hairtrigger {

struct FedFaults {
  uint32_t flags = 0, missing = 0, stale = 0;
};

class FragmentFinder {
 public:
  explicit FragmentFinder(const PixelDetector& detector);

  /// The words to decode for each of `groups` groups, of which the first are the detector's FEDs.
  [[nodiscard]] std::vector<Slice> find(const RawFragments& raw, size_t groups, FedFaults& faults) const;

 private:
  std::unordered_map<uint32_t, uint32_t> indexOfFed_;
  std::vector<bool> expected_;  ///< whether a FED has a chip that is not masked
};

}  // namespace hairtrigger

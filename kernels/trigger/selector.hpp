// Finds the objects that pass a selection's cuts, eight at a time.
#pragma once

#include <optional>

#include "kernels/core/math.hpp"
#include "kernels/trigger/index_list.hpp"
#include "kernels/trigger/menu.hpp"
#include "kernels/trigger/quantities.hpp"

namespace hairtrigger::trigger {

/// A menu's parts lie in a few vectors, since encoding a result empties the caches.
template <class T>
Slice append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
  return {static_cast<uint32_t>(all.size() - more.size()), static_cast<uint32_t>(more.size())};
}

/// A column of floats is read where it lies. Any other quantity is computed at most once in an event, and only down
/// to the lowest threshold that goes with it.
class Selector {
 public:
  /// A selection, ready to run.
  struct Filter {
    Kind kind;
    float threshold;  ///< on the quantity by which the objects fall
    Slice tests;      ///< the other cuts
  };

  Filter compile(const Selection& selection);

  /// Makes a quantity of the filter's objects available from values().
  uint32_t addColumn(const Filter& filter, std::string_view quantity);

  /// The lowest threshold of the filters that use the quantity; infinite if none does.
  [[nodiscard]] float lowestThreshold(Kind kind, std::string_view quantity) const;

  /// The objects must stay valid while the event is worked on.
  void startEvent(const Objects& objects);

  /// A quick test with no branch: whether that many objects, at least one, reach the threshold.
  [[nodiscard]] uint32_t reach(Kind kind, uint32_t count, float threshold) const {
    const Ranks& ranks = ranks_[static_cast<size_t>(kind)];
    const uint32_t enough = laneBits(count <= ranks.count);
    return enough & laneBits(ranks.values[enough * (count - 1)] >= threshold);
  }

  /// Appends the numbers of the first objects that pass, up to `most`, and returns how many.
  uint32_t find(const Filter& filter, uint32_t most, IndexList& found);

  const float* values(uint32_t column) {
    if (values_[column] == nullptr) [[unlikely]]
      fill(column);
    return values_[column];
  }

 private:
  struct Test {
    uint32_t column;
    float ignored;  ///< the bits of a value to clear: -0 for its absolute value, else 0
    Interval<float> bounds;
  };

  struct Column {
    Kind kind;
    const Quantity* quantity;
    float threshold;
    std::vector<float> computed{};
  };

  /// The values by which a kind's objects fall. The first can be read even if there are none.
  struct Ranks {
    const float* values = nullptr;
    uint32_t count = 0;
  };

  void fill(uint32_t index);

  std::vector<Test> tests_;
  std::vector<Column> columns_;
  std::vector<const float*> values_;  ///< of each column; null until it is needed
  std::optional<Objects> objects_;
  std::array<Ranks, kKindNames.size()> ranks_;
};

}  // namespace hairtrigger::trigger

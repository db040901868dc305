#include "kernels/trigger/selector.hpp"

#include <stdexcept>

#include "kernels/trigger/bounds.hpp"

namespace hairtrigger::trigger {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNoValue = 0;

const Quantity& quantityOf(Kind kind, std::string_view name) {
  const Quantity* quantity = findQuantity(kind, name);
  if (quantity == nullptr) throw std::invalid_argument(std::string(nameOf(kind)) + " have no " + std::string(name));
  return *quantity;
}

// NOLINTBEGIN(portability-simd-intrinsics): xsimd 8 has no masked load
using Lanes = Pack::batch_bool_type;

Lanes firstLanes(uint32_t count) { return Pack{0, 1, 2, 3, 4, 5, 6, 7} < Pack(to_float(static_cast<int32_t>(count))); }

/// Touches no memory for the other lanes.
Pack loadLanes(const float* values, const Lanes& lanes) {
  return _mm256_maskload_ps(values, _mm256_castps_si256(lanes));
}

Pack withoutBits(const Pack& value, float bits) { return _mm256_andnot_ps(Pack(bits), value); }
// NOLINTEND(portability-simd-intrinsics)

}  // namespace

Selector::Filter Selector::compile(const Selection& selection) {
  const auto onRank = [&](const Cut& cut) {
    return findQuantity(selection.kind, cut.quantity) == rankOf(selection.kind) && !cut.absolute;
  };
  Filter filter{selection.kind, -kInfinity, {}};
  for (const Cut& cut : selection.cuts) {
    if (onRank(cut)) filter.threshold = greater(filter.threshold, boundsOf(cut).low);
  }
  std::vector<Test> tests;
  for (const Cut& cut : selection.cuts) {
    const bool asBits = quantityOf(selection.kind, cut.quantity).asBits;
    if (onRank(cut) && cut.max == Cut{}.max) continue;
    tests.push_back({addColumn(filter, cut.quantity), cut.absolute ? -0.F : 0.F, boundsOf(cut, asBits)});
  }
  filter.tests = append(tests_, tests);
  return filter;
}

uint32_t Selector::addColumn(const Filter& filter, std::string_view quantity) {
  const Column wanted{filter.kind, &quantityOf(filter.kind, quantity), filter.threshold};
  auto column = std::ranges::find(columns_, wanted.quantity, &Column::quantity);
  if (column == columns_.end()) column = columns_.insert(column, wanted);
  column->threshold = lesser(column->threshold, filter.threshold);
  values_.resize(columns_.size());
  return static_cast<uint32_t>(column - columns_.begin());
}

float Selector::lowestThreshold(Kind kind, std::string_view quantity) const {
  const auto column = std::ranges::find(columns_, &quantityOf(kind, quantity), &Column::quantity);
  return column == columns_.end() ? kInfinity : column->threshold;
}

void Selector::startEvent(const Objects& objects) {
  objects_.emplace(objects);
  for (size_t kind = 0; kind < ranks_.size(); ++kind) {
    const View<float> values = ranks(static_cast<Kind>(kind), objects);
    ranks_[kind] = {values.empty() ? &kNoValue : values.data(), static_cast<uint32_t>(values.size())};
  }
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Quantity& quantity = *columns_[i].quantity;
    values_[i] = quantity.inPlace ? quantity.inPlace(objects) : nullptr;
  }
}

void Selector::fill(uint32_t index) {
  Column& column = columns_[index];
  const Ranks& rank = ranks_[static_cast<size_t>(column.kind)];
  if (column.computed.size() <= rank.count) column.computed.resize(rank.count + 1);
  column.quantity->fill(*objects_, {column.computed.data(), countFrom({rank.values, rank.count}, column.threshold)});
  values_[index] = column.computed.data();
}

uint32_t Selector::find(const Filter& filter, uint32_t most, IndexList& found) {
  const Ranks rank = ranks_[static_cast<size_t>(filter.kind)];
  const View<Test> tests = filter.tests.of(tests_);
  for (const Test& test : tests) values(test.column);
  const size_t start = found.size();
  bool more = true;
  for (uint32_t first = 0; more; first += kMaxLanes) {
    const Lanes present = firstLanes(rank.count - first);
    Lanes passes = present & (loadLanes(rank.values + first, present) >= Pack(filter.threshold));
    const uint32_t reached = laneBits(passes);
    for (const Test& test : tests) {
      const Pack value = withoutBits(loadLanes(values_[test.column] + first, present), test.ignored);
      passes = passes & (value >= Pack(test.bounds.low)) & (value <= Pack(test.bounds.high));
    }
    found.appendLanes(first, laneBits(passes));
    more = (laneBits(reached == bitsBelow(kMaxLanes)) & laneBits(found.size() - start < most)) != 0;
  }
  const size_t count = lesser<size_t>(found.size() - start, most);
  found.resize(start + count);
  return static_cast<uint32_t>(count);
}

}  // namespace hairtrigger::trigger

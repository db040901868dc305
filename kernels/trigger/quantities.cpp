#include "kernels/trigger/quantities.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/core/lanes.hpp"

namespace hairtrigger::trigger {
namespace {

using Quantities = std::vector<Quantity>;

/// valueOf(result, derived, object)
template <class ValueOf>
Quantity computed(std::string_view name, ValueOf valueOf) {
  const auto fill = [valueOf](const Objects& objects, std::span<float> values) {
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(valueOf(objects.result, objects.derived, i));
  };
  return {name, fill, true};
}

float isolationOf(const DerivedView& derived, size_t track) {
  return track < derived.trackIsolation.size() ? derived.trackIsolation[track] : kUnknown;
}

void countVertexTracks(const Objects& objects, std::span<float> counts) {
  const View<int32_t> vertices = objects.result.tracks.vertex;
  std::ranges::fill(counts, vertices.empty() ? kUnknown : 0);
  if (counts.empty()) return;
  const auto last = static_cast<uint32_t>(counts.size() - 1);
  for (const uint32_t vertex : vertices) counts[lesser(vertex, last)] += to_float(laneBits(vertex <= last));
}

// To add a quantity, add a line here, and one in docs/trigger.md.
// clang-format off
Quantities computedQuantities(Kind kind) {
  switch (kind) {
    case Kind::event: return {
      computed("ht", [](auto&, auto& d, size_t) { return d.ht; })};
    case Kind::tracks: return {
      computed("tip_significance", [](auto& r, auto&, size_t i) { return std::abs(r.tracks.tip[i]) / r.tracks.sigmaTip[i]; }),
      computed("leading_vertex", [](auto& r, auto&, size_t i) { return r.tracks.vertex[i] == 0; }),
      computed("dz", [](auto& r, auto&, size_t i) { return r.vertices.z.empty() ? kUnknown : r.tracks.zip[i] - r.vertices.z[0]; }),
      computed("isolation", [](auto&, auto& d, size_t i) { return isolationOf(d, i); }),
      computed("relative_isolation", [](auto& r, auto& d, size_t i) { return isolationOf(d, i) / r.tracks.pt[i]; })};
    case Kind::vertices: return {
      {"tracks", countVertexTracks, true}};
    case Kind::clusters: return {
      computed("relative_isolation", [](auto& r, auto&, size_t i) { return r.ecal.clusters.isolation[i] / r.ecal.clusters.et[i]; })};
    case Kind::electrons: return {
      computed("relative_isolation", [](auto&, auto& d, size_t i) { return d.electrons.isolation[i] / d.electrons.et[i]; }),
      computed("relative_track_isolation", [](auto&, auto& d, size_t i) { return d.electrons.trackIsolation[i] / d.electrons.et[i]; })};
    case Kind::photons: return {
      computed("relative_isolation", [](auto&, auto& d, size_t i) { return d.photons.isolation[i] / d.photons.et[i]; }),
      computed("relative_track_isolation", [](auto&, auto& d, size_t i) { return d.photons.trackIsolation[i] / d.photons.et[i]; })};
    default: return {};
  }
}
// clang-format on

/// A column or a number of the result, found again in each event by its offset in the table that holds it.
template <class Member, class HolderOf>
Quantity stored(std::string_view name, const Member& member, const void* holder, HolderOf holderOf) {
  const ptrdiff_t offset = reinterpret_cast<const std::byte*>(&member) - static_cast<const std::byte*>(holder);
  const bool asBits = name == "seed";
  const auto sourceOf = [=](const Objects& objects) -> const Member& {
    const auto* start = reinterpret_cast<const std::byte*>(&holderOf(objects.result, objects.derived));
    return *reinterpret_cast<const Member*>(start + offset);
  };
  const auto fill = [=](const Objects& objects, std::span<float> values) {
    const Member& source = sourceOf(objects);
    if constexpr (std::is_arithmetic_v<Member>) {
      std::ranges::fill(values, static_cast<float>(source));
    } else if (asBits) {
      std::ranges::transform(source.first(values.size()), values.begin(),
                             [](auto id) { return std::bit_cast<float>(static_cast<uint32_t>(id)); });
    } else {
      std::ranges::copy(source.first(values.size()), values.begin());
    }
  };
  Quantity quantity{name, fill, false, asBits};
  if constexpr (std::is_same_v<Member, View<float>>) {
    quantity.inPlace = [=](const Objects& objects) { return sourceOf(objects).data(); };
  }
  return quantity;
}

std::array<Quantities, kKindNames.size()> allQuantities() {
  std::array<Quantities, kKindNames.size()> all;
  ResultView result;
  DerivedView derived;
  const auto adder = [&](Kind kind, auto holderOf) {
    return [&, kind, holderOf](const char* name, const auto& member) {
      all.at(static_cast<size_t>(kind)).push_back(stored(name, member, &holderOf(result, derived), holderOf));
    };
  };
  const auto addToEvent = adder(Kind::event, [](auto& whole, auto&) -> auto& { return whole; });
  forEachCount(addToEvent, result.summary);
  forEachMeasurement(addToEvent, result.calibration);
  forEachValue(addToEvent, result.ecal.summary);
  forEachTable([&](Kind kind, auto tableOf) { forEachColumn(adder(kind, tableOf), tableOf(result, derived)); });
  for (size_t kind = 0; kind < all.size(); ++kind) {
    std::ranges::move(computedQuantities(static_cast<Kind>(kind)), std::back_inserter(all[kind]));
  }
  return all;
}

}  // namespace

const std::vector<Quantity>& quantitiesOf(Kind kind) {
  static const auto all = allQuantities();
  return all.at(static_cast<size_t>(kind));
}

const Quantity* findQuantity(Kind kind, std::string_view name) {
  const auto found = std::ranges::find(quantitiesOf(kind), name, &Quantity::name);
  return found == quantitiesOf(kind).end() ? nullptr : &*found;
}

const Quantity* rankOf(Kind kind) {
  for (const std::string_view name : {"pt", "et", "sum_pt2"}) {
    if (const Quantity* quantity = findQuantity(kind, name)) return quantity;
  }
  return nullptr;
}

View<float> ranks(Kind kind, const Objects& objects) {
  static constexpr std::array kOneEvent{0.F};
  View<float> values = kOneEvent;
  forEachTable([&](Kind other, auto tableOf) {
    const auto& table = tableOf(objects.result, objects.derived);
    if (other != kind) return;
    if constexpr (requires { table.pt; }) {
      values = table.pt;
    } else if constexpr (requires { table.et; }) {
      values = table.et;
    } else {
      values = table.sumPt2;
    }
  });
  return values;
}

}  // namespace hairtrigger::trigger

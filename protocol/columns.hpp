// Tables of columns or scalars to and from FlatBuffers, by the names of their fields.
#pragma once

#include <stdexcept>
#include <vector>

#include "protocol/wire.hpp"

namespace hairtrigger {

/// Calls visit(name, member) for all that a table holds on the wire.
template <class Visit, class Table>
void forEachField(Visit visit, Table& table) {
  if constexpr (std::is_same_v<Table, EventSummary>) {
    forEachCount(visit, table);
  } else if constexpr (std::is_same_v<Table, SelfCalibration>) {
    forEachMeasurement(visit, table);
  } else if constexpr (std::is_same_v<Table, ecal::Summary>) {
    forEachValue(visit, table);
  } else if constexpr (std::is_same_v<Table, RawFragments>) {
    visit("fed", table.fed);
    visit("size", table.size);
    visit("words", table.words);
  } else {
    forEachColumn(visit, table);
    if constexpr (std::is_same_v<Table, TrackColumns<View>>) visit("hits", table.hits);
    if constexpr (std::is_same_v<Table, trigger::FiredColumns<View>>) visit("objects", table.objects);
  }
}

template <class T>
bool sameType(fb::TypeCode code, T /*scalar*/) {
  return code.is_repeating == 0 && code.base_type == (std::is_same_v<T, float> ? fb::ET_FLOAT : fb::ET_UINT);
}

template <class T>
bool sameType(fb::TypeCode code, View<T> /*column*/) {
  constexpr int kSigned = sizeof(T) == 1 ? fb::ET_CHAR : sizeof(T) == 2 ? fb::ET_SHORT : fb::ET_INT;
  constexpr int kType = std::is_floating_point_v<T> ? fb::ET_FLOAT : kSigned + (std::is_unsigned_v<T> ? 1 : 0);
  static_assert(sizeof(T) <= 4, "the verifier checks a vector's alignment to 4 bytes only");
  return code.is_repeating != 0 && code.base_type == kType;
}

/// Where the schema keeps each field of a table, in the order of forEachField.
template <class Wire, class Table>
const std::vector<fb::voffset_t>& slots() {
  static const auto found = [] {
    const fb::TypeTable& schema = *Wire::MiniReflectTypeTable();
    const std::span names(schema.names, schema.num_elems);
    std::vector<fb::voffset_t> offsets;
    Table table;
    forEachField(
        [&](std::string_view name, auto field) {
          // flatc appends an underscore to a C++ keyword, such as `module`.
          const auto same = [&](std::string_view other) { return other == name || other == std::string(name) + '_'; };
          const auto index = static_cast<size_t>(std::ranges::find_if(names, same) - names.begin());
          if (index == names.size() || !sameType(schema.type_codes[index], field)) {
            throw std::logic_error("hairtrigger.fbs lacks the field " + std::string(name) + ", or mistypes it");
          }
          offsets.push_back(fb::FieldIndexToOffset(static_cast<fb::voffset_t>(index)));
        },
        table);
    return offsets;
  }();
  return found;
}

template <class Table>
size_t columnBytes(Table table) {
  size_t bytes = 0;
  forEachField([&](const char*, auto column) { bytes += column.size_bytes(); }, table);
  return bytes;
}

template <class T>
fb::Offset<fb::Vector<T>> writeColumn(fb::FlatBufferBuilder& builder, View<T> column) {
  return column.empty() ? 0 : builder.CreateVector(column.data(), column.size());
}

/// Leaves out empty columns, and the table if all are.
template <class Wire, class Table>
fb::Offset<Wire> writeColumns(fb::FlatBufferBuilder& builder, Table table) {
  if (columnBytes(table) == 0) return {};
  const auto& slot = slots<Wire, Table>();
  std::array<fb::Offset<void>, sizeof(Table) / sizeof(View<float>)> columns;
  size_t written = 0;
  forEachField([&](const char*, auto column) { columns[written++] = writeColumn(builder, column).Union(); }, table);
  const auto start = builder.StartTable();
  for (size_t i = 0; i < slot.size(); ++i) builder.AddOffset(slot[i], columns[i]);
  return builder.EndTable(start);
}

template <class Wire, class Table>
fb::Offset<Wire> writeScalars(fb::FlatBufferBuilder& builder, Table table) {
  auto slot = slots<Wire, Table>().begin();
  const auto start = builder.StartTable();
  forEachField([&]<class T>(const char*, T value) { builder.AddElement<T>(*slot++, value, 0); }, table);
  return builder.EndTable(start);
}

template <class T>
View<T> viewOf(const fb::Vector<T>* vector) {
  return vector != nullptr ? View<T>(vector->data(), vector->size()) : View<T>();
}

template <class T>
void readField(const fb::Table& table, fb::voffset_t slot, T& scalar) {
  scalar = table.GetField<T>(slot, 0);
}

template <class T>
void readField(const fb::Table& table, fb::voffset_t slot, View<T>& column) {
  column = viewOf(table.GetPointer<const fb::Vector<T>*>(slot));
}

template <class Wire, class Table>
void readFields(const Wire* stored, Table& table) {
  if (stored == nullptr) return;
  const auto& base = *reinterpret_cast<const fb::Table*>(stored);  // generated tables inherit privately
  auto slot = slots<Wire, Table>().begin();
  forEachField([&](const char*, auto& field) { readField(base, *slot++, field); }, table);
}

}  // namespace hairtrigger

// Events and results of seeded random values, for tests of what carries them.
#pragma once

#include <random>
#include <vector>

#include "protocol/message.hpp"

namespace hairtrigger {

template <class T>
using Owned = std::vector<T>;

template <template <template <class> class> class Table>
Table<Owned> randomColumns(size_t rows, std::mt19937& random) {
  Table<Owned> table;
  const auto fill = [&]<class T>(const char*, Owned<T>& column) {
    column.resize(rows);
    for (T& value : column) value = static_cast<T>(std::is_integral_v<T> ? random() % 100 : random() * 1e-9 - 2);
  };
  forEachColumn(fill, table);
  return table;
}

template <template <template <class> class> class Table>
Table<View> viewOf(Table<Owned>& table) {
  Table<View> view;
  forEachColumn([](const char*, auto& to, const auto& from) { to = from; }, view, table);
  return view;
}

struct RandomResult {
  RandomResult(uint32_t seed, uint32_t hitCount, uint32_t trackCount, uint32_t vertexCount)
      : summary{.hits = hitCount, .tracks = trackCount, .vertices = vertexCount} {
    std::mt19937 random(seed);
    hits = randomColumns<HitColumns>(hitCount, random);
    tracks = randomColumns<TrackColumns>(trackCount, random);
    vertices = randomColumns<VertexColumns>(vertexCount, random);
    for (uint8_t& quality : tracks.quality) quality %= kQualityNames.size();
    for (uint8_t& count : tracks.hitCount) {
      count = 3 + (count % 3);
      for (int i = 0; i < count; ++i) tracks.hits.push_back(random() % 1000);
    }
  }

  ResultView view() {
    ResultView result{summary, viewOf(hits), viewOf(tracks), viewOf(vertices)};
    result.tracks.hits = tracks.hits;
    return result;
  }

  EventSummary summary;
  HitColumns<Owned> hits;
  TrackColumns<Owned> tracks;
  VertexColumns<Owned> vertices;
};

/// An event of digis that depend on its number.
inline Buffer digiEvent(uint64_t number, size_t digis, std::string_view detector = "") {
  std::mt19937 random(number);
  auto columns = randomColumns<DigiColumns>(digis, random);
  return encode({.id = {.event = number}, .detector = detector}, EventView{{}, viewOf(columns), {}});
}

inline Message decoded(const Buffer& buffer) { return std::get<Message>(decode(buffer)); }

}  // namespace hairtrigger

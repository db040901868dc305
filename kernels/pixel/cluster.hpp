// Decodes, calibrates and clusters one group of modules at a time, in fast memory.
//
// Pixels find their neighbours through a hash table, so their order does not matter and nothing is sorted.
#pragma once

#include "kernels/core/disjoint_sets.hpp"
#include "kernels/pixel/decode.hpp"
#include "kernels/pixel/prepare.hpp"

namespace hairtrigger {

/// The arrays for clustering `count` pixels.
class PixelGroup {
 public:
  static constexpr uint32_t kWordsPerPixel = 8;  ///< hold the arrays of any count, with a table at most half full

  /// The table takes what the pixels leave of the words, up to a size where few pixels collide.
  HOST_DEVICE PixelGroup(uint32_t* memory, uint32_t words, uint32_t count)
      : pixels_(reinterpret_cast<Pixel*>(memory)),
        parent_(memory + size_t{2} * count),
        next_(parent_ + count),
        table_(next_ + count),
        count_(count),
        mask_(std::bit_floor(lesser(words - 4 * count, 16 * count)) - 1) {}

  HOST_DEVICE Pixel& operator[](uint32_t i) const { return pixels_[i]; }

  /// Returns the number of pixels that this member found to be distinct.
  template <class Team>
  HOST_DEVICE uint32_t fillTable(Team& team, EventSummary& summary) const {
    team.forEach(mask_ + 1, [table = table_](uint32_t slot) { table[slot] = kNone; });
    uint32_t distinct = 0;
    team.forEach(count_, [&](uint32_t i) {
      const uint32_t key = pixels_[i].key;
      next_[i] = kNone;
      parent_[i] = kNone;
      if (key == kNone) return;
      for (uint32_t slot = home(key);; ++slot) {
        const uint32_t other = Team::replaceIf(table_[slot & mask_], kNone, i);
        if (other == kNone) break;
        if (pixels_[other].key == key) {
          Team::raise(pixels_[other].charge, pixels_[i].charge);
          Team::add(summary.duplicatePixels, 1U);
          return;
        }
      }
      parent_[i] = i;
      ++distinct;
    });
    return distinct;
  }

  /// Joins each pixel to its neighbours below and in the column before.
  template <class Team>
  HOST_DEVICE void join(Team& team) const {
    team.forEach(count_, [&](uint32_t i) {
      if (Team::peek(parent_[i]) == kNone) return;
      const uint32_t key = pixels_[i].key;
      forEachKey(key - 1, 1, [&](uint32_t other) { unite<Team>(parent_, i, other); });
      forEachKey(key - PixelKey::kNextColumn - 1, 3, [&](uint32_t other) { unite<Team>(parent_, i, other); });
    });
  }

  /// Calls visit(module's slot, rows, columns, charge) for each cluster. `clusters` is the team's and starts at 0.
  template <class Team, class Visit>
  HOST_DEVICE void forEachCluster(Team& team, uint32_t& clusters, Visit visit) const {
    uint32_t* roots = table_;
    team.forEach(count_, [&](uint32_t i) {
      if (Team::peek(parent_[i]) == kNone) return;
      const uint32_t root = findRoot<Team>(parent_, i);
      if (root == i) {
        roots[Team::append(clusters)] = i;
      } else {
        next_[i] = Team::exchange(next_[root], i);
      }
    });
    team.forEach(team.agree(clusters), [&](uint32_t cluster) {
      Extent rows;
      Extent columns;
      uint32_t charge = 0;
      for (uint32_t i = roots[cluster]; i != kNone; i = next_[i]) {
        const Pixel pixel = pixels_[i];
        rows.add(PixelKey::row(pixel.key), pixel.charge);
        columns.add(PixelKey::column(pixel.key), pixel.charge);
        charge += pixel.charge;
      }
      visit(PixelKey::slot(pixels_[roots[cluster]].key), rows, columns, charge);
    });
  }

 private:
  /// Rows of one column get consecutive slots, so that one scan finds three neighbours.
  [[nodiscard]] HOST_DEVICE static uint32_t home(uint32_t key) {
    return ((key >> PixelKey::kAxisBits) * 0x9E3779B1U >> 10) + key;
  }

  /// Calls visit(pixel) for the pixels with one of `keys` consecutive keys in a column.
  template <class Visit>
  HOST_DEVICE void forEachKey(uint32_t firstKey, uint32_t keys, Visit visit) const {
    const uint32_t first = home(firstKey);
    for (uint32_t step = 0;; ++step) {
      const uint32_t pixel = table_[(first + step) & mask_];
      if (pixel == kNone) {
        if (step + 1 >= keys) return;
      } else if (pixels_[pixel].key - firstKey < keys) {
        visit(pixel);
      }
    }
  }

  Pixel* pixels_;
  uint32_t* parent_;  ///< kNone for a pixel that is unusable or a repeat
  uint32_t* next_;    ///< a list from each cluster's root through its other pixels
  uint32_t* table_;   ///< pixels by key, with linear probing
  uint32_t count_, mask_;
};

struct Cluster : Stage {
  static constexpr const char* kName = "cluster";
  static constexpr uint32_t kFastPixels = 1536;

  struct Shared {
    alignas(Pixel) std::array<uint32_t, 4 * kFastPixels + 4096> words;
    uint32_t clusters;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (work.input.kind == Input::Kind::hits) return;
    uint32_t distinct = 0;
    team.forTasks(context.groupCount, [&](uint32_t group) {
      const Slice items = itemsOf(team, context, work, group);
      // Two calls, so that the compiler knows which kind of memory each works on.
      if (items.count > kFastPixels) {
        const PixelGroup pixels(work.clustering + size_t{PixelGroup::kWordsPerPixel} * items.first,
                                PixelGroup::kWordsPerPixel * items.count, items.count);
        distinct += clusterGroup(team, shared, context, work, group, items, pixels);
      } else if (items.count > 0) {
        const PixelGroup pixels(shared.words.data(), static_cast<uint32_t>(shared.words.size()), items.count);
        distinct += clusterGroup(team, shared, context, work, group, items, pixels);
      }
    });
    team.addUp(work.counters->summary.digis, distinct);
  }

 private:
  /// The group's words or digis.
  template <class Team>
  HOST_DEVICE static Slice itemsOf(Team& team, const Context& context, const Work& work, uint32_t group) {
    if (work.input.kind == Input::Kind::digis) {
      const uint32_t first = group == 0 ? 0 : work.groupEnd[group - 1];
      return {first, work.groupEnd[group] - first};
    }
    const Slice fragment = work.input.fragments[group];
    if (fragment.count == 0) return {};
    const Payload payload = payloadOf(work.input.words, fragment, context.feds[group]);
    if (payload.faulty) team.once([&] { Team::setBits(work.counters->summary.flags, bit(Flag::badFragment)); });
    return payload.words;
  }

  template <class Team>
  HOST_DEVICE static void readPixels(Team& team, const Context& context, const Work& work, uint32_t group, Slice items,
                                     const PixelGroup& pixels) {
    EventSummary& summary = work.counters->summary;
    const Calibration calibrate(context);
    if (work.input.kind == Input::Kind::raw) {
      const uint32_t* words = work.input.words + items.first;
      const Chip* chips = context.chips + size_t{group} * kLinksPerFed * kChipsPerLink;
      team.forEach(items.count, [&](uint32_t i) {
        Digi digi{};
        const WordKind kind = decodeWord(words[i], chips, digi);
        if (kind == WordKind::impossible) Team::add(summary.droppedWords, 1U);
        if (kind == WordKind::error) Team::add(summary.errorWords, 1U);
        pixels[i] = kind == WordKind::pixel ? calibrate(digi) : Pixel{};
      });
    } else {
      team.forEach(items.count, [&](uint32_t i) {
        const Digi digi = work.digis[items.first + i];
        const Module& module = context.modules[digi.module];
        const bool possible = digi.row < module.x.pixels && digi.column < module.y.pixels;
        if (!possible) Team::add(summary.droppedWords, 1U);
        pixels[i] = possible ? calibrate(digi) : Pixel{};
      });
    }
  }

  template <class Team>
  HOST_DEVICE static uint32_t clusterGroup(Team& team, Shared& shared, const Context& context, const Work& work,
                                           uint32_t group, Slice items, const PixelGroup& pixels) {
    const uint16_t* modules = context.groupModules.items + context.groupModules.start[group];
    team.once([&] { shared.clusters = 0; });
    readPixels(team, context, work, group, items, pixels);
    if (items.count > context.settings.limits.modulePixels) {
      team.forEach(items.count, [&](uint32_t i) {
        if (pixels[i].key != kNone) Team::add(work.moduleInputs[modules[PixelKey::slot(pixels[i].key)]], 1U);
      });
      team.forEach(items.count, [&](uint32_t i) {
        uint32_t& key = pixels[i].key;
        if (key != kNone && maskedAsNoisy<Team>(context, work, modules[PixelKey::slot(key)])) key = kNone;
      });
    }
    const uint32_t distinct = pixels.fillTable(team, work.counters->summary);
    pixels.join(team);
    pixels.forEachCluster(
        team, shared.clusters, [&](uint32_t slot, const Extent& rows, const Extent& columns, uint32_t charge) {
          const Module& module = context.modules[modules[slot]];
          if (static_cast<float>(charge) <= context.settings.pixel.minClusterCharge.orLast(module.layer)) return;
          const Coordinate x = locate(rows, module.x, module, context.edges);
          const Coordinate y = locate(columns, module.y, module, context.edges);
          addHit<Team>(context, work,
                       {globalPosition(module, x.position, y.position), 0, x.position, y.position, x.variance,
                        y.variance, charge, x.size, y.size, modules[slot], 0, 0});
        });
    return distinct;
  }
};

}  // namespace hairtrigger

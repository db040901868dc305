// Finds the connected sets among the pixels of a group of modules, in time that grows with their number alone and
// with hardly a branch.
//
// A bitmap of the pixels' keys, with running counts, gives any key its rank. That sorts the pixels, merges repeats and
// finds each pixel's neighbours in the column before. The bitmap has two levels, and the lower keeps only its words
// that are not 0.
#pragma once

#include "kernels/core/disjoint_sets.hpp"
#include "kernels/pixel/decode.hpp"
#include "kernels/pixel/position.hpp"

namespace hairtrigger {

class PixelGroup {
 public:
  // The memory that a group needs, in words.
  HOST_DEVICE static size_t pixelWords(size_t pixels) { return 6 * pixels; }
  HOST_DEVICE static size_t moduleWords(const Context& context, size_t modules) {
    return 2 * modules * upperWordsPerModule(context);
  }

  HOST_DEVICE PixelGroup(const Context& context, uint32_t* byPixel, uint32_t* byModule, uint32_t modules,
                         uint32_t count)
      : context_(context),
        input_(reinterpret_cast<Pixel*>(byPixel)),
        sorted_(input_ + count),
        lower_(reinterpret_cast<Word*>(sorted_ + count)),
        upper_(reinterpret_cast<Word*>(byModule)),
        count_(count),
        upperWords_(modules * upperWordsPerModule(context)),
        keysPerColumn_(context.keysPerColumn.value) {}

  /// To be filled before `sort`.
  HOST_DEVICE Pixel& operator[](uint32_t i) const { return input_[i]; }

  template <class Team>
  HOST_DEVICE void clear(Team& team) const {
    team.forEach(count_, [words = lower_](uint32_t i) { words[i] = {0, 0}; });
    team.forEach(upperWords_, [words = upper_](uint32_t i) { words[i] = {0, 0}; });
  }

  /// Call it once for each usable pixel, after `clear`.
  template <class Team>
  HOST_DEVICE void mark(uint32_t key) const {
    Team::setBits(upper_[key / 1024].bits, 1U << key / 32 % 32);
  }

  /// Returns the number of distinct pixels. Of a pixel's repeats, the highest charge is kept.
  template <class Team>
  HOST_DEVICE uint32_t sort(Team& team, uint32_t usable) const {
    const auto forEachUsable = [&](auto body) {
      team.forEach(count_, [&](uint32_t i) {
        if (input_[i].key != kNone) body(input_[i]);
      });
    };
    const auto countUp = [&](Word* words, uint32_t size) {
      return team.scan(
          size, [=](uint32_t i) { return countBits(words[i].bits); },
          [=](uint32_t i, uint32_t before) { words[i].before = before; });
    };
    const uint32_t lowerWords = countUp(upper_, upperWords_);
    forEachUsable([&](Pixel pixel) { Team::setBits(lowerWord(pixel.key).bits, 1U << pixel.key % 32); });
    const uint32_t distinct = countUp(lower_, lowerWords);
    const auto placeOf = [&](uint32_t key) -> Pixel& { return sorted_[lowerWord(key).rank(key % 32)]; };
    if (distinct == usable) {
      forEachUsable([&](Pixel pixel) { placeOf(pixel.key) = pixel; });
    } else {
      team.forEach(distinct, [&](uint32_t i) { sorted_[i] = {0, 0}; });
      forEachUsable([&](Pixel pixel) {
        Team::raise(placeOf(pixel.key).key, pixel.key);
        Team::raise(placeOf(pixel.key).charge, pixel.charge);
      });
    }
    return distinct;
  }

  /// Calls visit(module's slot, rows, columns, charge) for each cluster. `clusters` is the team's and starts at 0.
  template <class Team, class Visit>
  HOST_DEVICE void forEachCluster(Team& team, uint32_t distinct, uint32_t& clusters, Visit visit) const {
    // The input and the bitmap are used up in turn, and give their memory to these.
    auto* parent = reinterpret_cast<uint32_t*>(input_);
    uint32_t* next = parent + count_;
    auto* roots = reinterpret_cast<uint32_t*>(lower_);
    team.forEach(distinct, [&](uint32_t i) { findNeighbours(i, parent[i], next[i]); });
    team.forEach(distinct, [&](uint32_t i) {
      if (next[i] == kNone) return;
      unite<Team>(parent, i, next[i]);
      next[i] = kNone;
    });
    team.forEach(distinct, [&](uint32_t i) {
      const uint32_t root = pointToRoot<Team>(parent, i);
      Team::pushIf(root != i, next[root], next[i], i);
      Team::appendIf(root == i, clusters, roots, i);
    });
    const Divisor keysPerColumn = context_.keysPerColumn;
    const Divisor columnsPerSlot = context_.columnsPerSlot;
    team.forEach(clusters, [&](uint32_t cluster) {
      // The root has the lowest key, so it is in the first column. Columns are counted through the whole group here.
      const Pixel root = sorted_[roots[cluster]];
      const uint32_t line = root.key / keysPerColumn;
      const uint32_t place = root.key - line * keysPerColumn.value;
      Extent rows{place, place, root.charge, root.charge};
      Extent columns{line, line, root.charge, root.charge};
      uint32_t charge = root.charge;
      for (uint32_t i = next[roots[cluster]]; i != kNone; i = next[i]) {
        const Pixel pixel = sorted_[i];
        const uint32_t column = pixel.key / keysPerColumn;
        rows.add(pixel.key - column * keysPerColumn.value, pixel.charge);
        columns.addAfterFirst(column, pixel.charge);
        charge += pixel.charge;
      }
      const uint32_t slot = line / columnsPerSlot;
      rows.shiftDown(1);
      columns.shiftDown(slot * columnsPerSlot.value + 1);
      visit(slot, rows, columns, charge);
    });
  }

 private:
  struct alignas(8) Word {
    uint32_t bits;
    uint32_t before;  ///< bits set in earlier words

    [[nodiscard]] HOST_DEVICE uint32_t rank(uint32_t bit) const { return before + countBits(bits & bitsBelow(bit)); }
  };

  HOST_DEVICE static uint32_t upperWordsPerModule(const Context& context) {
    return context.keysPerColumn.value * context.columnsPerSlot.value / 1024 + 1;
  }

  /// The word that holds the key or, if there is none, the next.
  [[nodiscard]] HOST_DEVICE Word& lowerWord(uint32_t key) const {
    const Word upper = upper_[key / 1024];
    return lower_[upper.rank(key / 32 % 32)];
  }

  /// The pixel's parent is the neighbour below it, else one in the column before, else itself. `other` is a neighbour
  /// that this may leave unconnected, or kNone: only the upper left one can be, and only if the left one is missing.
  HOST_DEVICE void findNeighbours(uint32_t i, uint32_t& parent, uint32_t& other) const {
    const uint32_t key = sorted_[i].key;
    const uint32_t lowerLeft = key - keysPerColumn_ - 1;
    const uint32_t inWord = upper_[lowerLeft / 1024].bits >> lowerLeft / 32 % 32 & 1;
    const Word word = lowerWord(lowerLeft);
    const uint32_t left = word.rank(inWord * (lowerLeft % 32));
    const uint32_t first = sorted_[left].key - lowerLeft;
    const bool below = sorted_[greater(i, 1U) - 1].key + 1 == key;
    parent = pick(below, i - 1, pick(first < 3, left, i));
    // With the lower left pixel first, the upper left one can only be the next.
    const uint32_t upperLeft = left + (first == 0);
    other = pick((sorted_[upperLeft].key == lowerLeft + 2) & (parent != upperLeft), upperLeft, kNone);
  }

  const Context& context_;
  Pixel *input_, *sorted_;
  Word *lower_, *upper_;
  uint32_t count_, upperWords_, keysPerColumn_;
};

}  // namespace hairtrigger

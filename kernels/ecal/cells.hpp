// Crystals as cells of three grids: the barrel, the endcap at -z and that at +z. Cells rise as CMS's hashed index does.
#pragma once

#include "kernels/core/types.hpp"

namespace hairtrigger::ecal {

inline constexpr int32_t kBarrelRows = 170;     ///< along eta
inline constexpr int32_t kBarrelColumns = 360;  ///< along phi
inline constexpr int32_t kEndcapSide = 100;     ///< rows along y, columns along x
inline constexpr uint32_t kBarrelCells = kBarrelRows * kBarrelColumns;
inline constexpr uint32_t kEndcapCells = kEndcapSide * kEndcapSide;
inline constexpr uint32_t kCells = kBarrelCells + 2 * kEndcapCells;
inline constexpr uint32_t kNoCell = kCells;  ///< sets of cells have a bit for it, which stays clear

// CMS's idealised geometry.
inline constexpr float kBarrelPitch = 0.01744F;  ///< in eta
inline constexpr float kEndcapPitch = 0.00929F;  ///< in tan(theta)
inline constexpr float kColumnAtPhi0 = 9.5F;
inline constexpr float kEndcapMiddle = (kEndcapSide - 1) / 2.F;  ///< the row and column of the beam

HOST_DEVICE bool inBarrel(uint32_t cell) { return cell < kBarrelCells; }

/// Rows and columns count from 0. The barrel's columns wrap, by at most one turn.
HOST_DEVICE uint32_t barrelCell(int32_t row, int32_t column) {
  if (row < 0 || row >= kBarrelRows) return kNoCell;
  return row * kBarrelColumns + column + (column < 0 ? kBarrelColumns : column >= kBarrelColumns ? -kBarrelColumns : 0);
}

HOST_DEVICE int32_t rowOfRing(bool forward, int32_t ring) { return kBarrelRows / 2 + (forward ? ring - 1 : -ring); }

HOST_DEVICE uint32_t endcapCell(bool forward, int32_t row, int32_t column) {
  if (row < 0 || row >= kEndcapSide || column < 0 || column >= kEndcapSide) return kNoCell;
  return kBarrelCells + (forward ? kEndcapCells : 0) + row * kEndcapSide + column;
}

struct Site {
  bool barrel, forward;
  int32_t row, column;

  HOST_DEVICE explicit Site(uint32_t cell)
      : barrel(inBarrel(cell)),
        forward(cell >= (barrel ? kBarrelCells / 2 : kBarrelCells + kEndcapCells)),
        row(static_cast<int32_t>(barrel ? cell / kBarrelColumns : (cell - kBarrelCells) / kEndcapSide % kEndcapSide)),
        column(static_cast<int32_t>(barrel ? cell % kBarrelColumns : cell % kEndcapSide)) {}

  /// The cell this far away on the same grid.
  [[nodiscard]] HOST_DEVICE uint32_t step(int32_t rows, int32_t columns) const {
    return barrel ? barrelCell(row + rows, column + columns) : endcapCell(forward, row + rows, column + columns);
  }

  /// |ieta|, in the barrel.
  [[nodiscard]] HOST_DEVICE int32_t ring() const { return forward ? row + 1 - kBarrelRows / 2 : kBarrelRows / 2 - row; }
};

// A barrel id has +z in bit 16, |ieta| in bits 9-15 and iphi below; an endcap's +z in bit 14, ix in 7-13 and iy below.
inline constexpr uint32_t kBarrelId = 0x32000000, kEndcapId = 0x34000000;

HOST_DEVICE uint32_t detidOf(uint32_t cell) {
  const Site site(cell);
  const uint32_t forward = site.forward ? 1 : 0;
  return site.barrel ? kBarrelId | forward << 16 | site.ring() << 9 | (site.column + 1)
                     : kEndcapId | forward << 14 | (site.column + 1) << 7 | (site.row + 1);
}

/// kNoCell if the id is on no grid. An endcap's cell may still be without a crystal.
HOST_DEVICE uint32_t cellOf(uint32_t detid) {
  const auto field = [detid](int shift, int bits) { return static_cast<int32_t>(detid >> shift) & ((1 << bits) - 1); };
  if (detid >> 15 == kEndcapId >> 15) return endcapCell(field(14, 1) != 0, field(0, 7) - 1, field(7, 7) - 1);
  const int32_t ring = field(9, 7);
  const int32_t iphi = field(0, 9);
  if (detid >> 17 != kBarrelId >> 17 || ring == 0 || iphi == 0 || iphi > kBarrelColumns) return kNoCell;
  return barrelCell(rowOfRing(field(16, 1) != 0, ring), iphi - 1);
}

/// A set of cells is this many words of bits.
inline constexpr uint32_t kSetWords = kNoCell / 32 + 1;

HOST_DEVICE uint32_t bitOfCell(uint32_t cell) { return 1U << cell % 32; }
HOST_DEVICE bool holds(const uint32_t* set, uint32_t cell) { return (set[cell / 32] & bitOfCell(cell)) != 0; }

/// Calls visit(cell, rows, columns) for the eight cells around one; some may be kNoCell.
template <class Visit>
HOST_DEVICE void forEachNeighbour(uint32_t cell, Visit visit) {
  const Site site(cell);
  for (int32_t i = 0; i < 9; ++i) {
    if (i != 4) visit(site.step(i / 3 - 1, i % 3 - 1), i / 3 - 1, i % 3 - 1);
  }
}

}  // namespace hairtrigger::ecal

#include "config/detector/content_hash.hpp"

#include <xxhash.h>

namespace hairtrigger {
namespace {

void addValues(uint64_t& hash, const auto&... values) {
  ((hash = XXH3_64bits_withSeed(&values, sizeof values, hash)), ...);
}

void addLists(uint64_t& hash, const auto&... lists) {
  ((hash = XXH3_64bits_withSeed(lists.data(), std::span(lists).size_bytes(), hash)), ...);
}

}  // namespace

uint64_t contentHash(const PixelDetector& detector) {
  uint64_t hash = 0;
  for (const Module& m : detector.modules) {  // by member, since a module holds padding
    addValues(hash, m.centre, m.ex, m.ey, m.ez, m.x, m.y, m.originZ, m.thickness, m.firstGain, m.gainsPerColumn,
              m.layer);
  }
  addLists(hash, detector.layers, detector.edges, detector.feds, detector.chips, detector.gains, detector.masks);
  addValues(hash, detector.gainScale, detector.beamSpot);
  return hash;
}

uint64_t contentHash(const ecal::Detector& detector) {
  uint64_t hash = 0;
  addLists(hash, detector.cells, detector.dead, detector.noisy, detector.crystals, detector.timeConstants,
           detector.positions);
  for (const auto& values : detector.pulses) addLists(hash, values);
  for (const auto& values : detector.covariances) addLists(hash, values);
  for (const auto& values : detector.correlations) addLists(hash, values);
  return hash;
}

}  // namespace hairtrigger

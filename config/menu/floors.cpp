#include "config/menu/floors.hpp"

#include <fmt/format.h>

#include <cmath>

namespace hairtrigger {
namespace {

using trigger::Kind;

struct Floor {
  std::string_view key;
  float value;
};

std::vector<Floor> trackFloors(std::string_view quantity, const TrackSettings& tracks) {
  if (quantity == "hit_count") return {{"tracks.min_hits", static_cast<float>(tracks.minHits)}};
  if (quantity == "quality") return {{"tracks.min_quality", static_cast<float>(tracks.minQuality)}};
  if (quantity != "pt") return {};
  std::vector<Floor> floors{{"tracks.triplets.min_pt", tracks.triplets.minPt},
                            {"tracks.more_hits.min_pt", tracks.moreHits.minPt}};
  if (tracks.minHits <= 3) floors.push_back({"tracks.three_hits.min_pt", tracks.threeHits.minPt});
  if (tracks.doublets.ptCut) floors.push_back({"tracks.doublets.min_pt", tracks.doublets.minPt});
  return floors;
}

std::vector<Floor> floorsOf(Kind kind, std::string_view quantity, const Config& config) {
  const trigger::ObjectSettings& objects = config.menu.objects;
  const Floor seed{"ecal.clusters.min_seed_et", config.physics.ecal.clusters.minSeedEt};
  if (kind == Kind::tracks) return trackFloors(quantity, config.physics.tracks);
  if (kind == Kind::jets && quantity == "pt")
    return {{"objects.jets.min_pt", objects.jets.minPt}, {"objects.jets.min_seed_pt", objects.jets.minSeedPt}};
  if (kind == Kind::clusters && quantity == "et") return {seed};
  if (quantity == "et") return {{"objects.showers.min_et", objects.showers.minEt}, seed};
  if (quantity == "track_pt") return {{"objects.showers.min_track_pt", objects.showers.minTrackPt}};
  return {};
}

void warnIfBelow(Kind kind, std::string_view quantity, float bound, const std::string& place, Config& config) {
  const auto shown = [&](float value) {
    return quantity == "quality" ? std::string(kQualityNames.at(static_cast<size_t>(value))) : fmt::to_string(value);
  };
  std::vector<std::string> higher;
  for (const auto& [key, value] : floorsOf(kind, quantity, config)) {
    if (bound < value) higher.push_back(fmt::format("{} (now {})", key, shown(value)));
  }
  if (higher.empty()) return;
  config.warnings.push_back(fmt::format("{}: {} are not made as low in {} as this cut; also lower {}", place,
                                        nameOf(kind), quantity, fmt::join(higher, ", ")));
}

}  // namespace

void warnBelowFloors(const trigger::Requirement& requirement, const std::string& place, Config& config) {
  for (size_t leg = 0; const auto& [kind, cuts] : requirement.legs) {
    const std::string where = requirement.legs.size() == 1 ? place : fmt::format("{}.legs[{}]", place, leg++);
    for (const trigger::Cut& cut : cuts)
      warnIfBelow(kind, cut.quantity, static_cast<float>(std::isfinite(cut.min) ? cut.min : cut.max), where, config);
  }
}

void warnOfHtBelowFloor(Config& config) {
  warnIfBelow(Kind::jets, "pt", config.menu.objects.jets.htMinPt, "objects.ht.min_jet_pt", config);
}

}  // namespace hairtrigger

// The key, unit, range and meaning of each setting that can change a result.
#include "config/keys.hpp"

namespace hairtrigger {
namespace {

// clang-format off
Keys layerPairKeys(LayerPair& pair) {
  return {
    number("inner", pair.inner, "", {0, kMaxLayers - 1}, "The layer of a doublet's inner hit."),
    number("outer", pair.outer, "", {0, kMaxLayers - 1}, "The layer of its outer hit."),
    number("max_delta_phi", pair.maxDeltaPhi, "rad", {0, 1}, "The largest difference in azimuth between the hits."),
    number("min_inner_z", pair.minInnerZ, "cm", {-1000, 1000}, "The lowest z of the inner hit."),
    number("max_inner_z", pair.maxInnerZ, "cm", {-1000, 1000}, "The highest z of the inner hit."),
    number("max_delta_r", pair.maxDeltaR, "cm", {0, 1000}, "The largest difference in radius between the hits."),
    toggle("starts_track", pair.startsTrack, "Whether a track may begin with this pair."),
  };
}

}  // namespace

Keys physicsKeys(Settings& settings) {
  auto& pixel = settings.pixel;
  auto& tracks = settings.tracks;
  return {
    number("field", settings.fieldTesla, "T", {0.1, 20}, "The uniform magnetic field along +z."),

    number("pixel.electrons_per_vcal", pixel.electronsPerVcal, "electrons", {0.001, 1000}, "The slope from calibrated ADC counts to charge."),
    number("pixel.electron_offset", pixel.electronOffset, "electrons", {-1e5, 1e5}, "The offset from calibrated ADC counts to charge."),
    number("pixel.min_cluster_charge", pixel.minClusterCharge, "electrons", {0, 1e6}, "A cluster with more charge becomes a hit."),

    table("tracks.layer_pairs", tracks.layerPairs, layerPairKeys, "The pairs of layers whose hits make doublets."),
    choice("tracks.fit", tracks.fit, {"broken_line", "riemann"}, "The track fit."),
    number("tracks.min_hits", tracks.minHits, "", {3, kMaxLayers}, "The fewest hits on a track."),

    number("limits.digis", settings.limits.digis, "", {1, 1e8}, "An event with more pixel digis is flagged and not reconstructed."),
  };
}
// clang-format on

}  // namespace hairtrigger

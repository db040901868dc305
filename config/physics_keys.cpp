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
  auto& doublets = tracks.doublets;
  auto& calibration = tracks.selfCalibration;
  auto& cost = tracks.cost;
  auto& vertices = settings.vertices;
  auto& mixture = vertices.mixture;
  auto& limits = settings.limits;
  auto& memory = settings.memory;
  return {
    number("field", settings.fieldTesla, "T", {0.1, 20}, "The uniform magnetic field along +z."),

    choice("pixel.calibration", pixel.gainUnits, {"run2", "run3"}, "With run3 the gains give electrons, and the next two keys do not apply."),
    number("pixel.electrons_per_vcal", pixel.electronsPerVcal, "electrons", {0.001, 1e4}, "The slope from calibrated ADC counts to charge."),
    number("pixel.electron_offset", pixel.electronOffset, "electrons", {-1e5, 1e5}, "The offset from calibrated ADC counts to charge."),
    number("pixel.knee_adc", pixel.kneeAdc, "counts", {0, 65535}, "Each ADC count above this is worth knee_factor counts."),
    number("pixel.knee_factor", pixel.kneeFactor, "", {0.01, 100}, "1 for a linear ADC."),
    number("pixel.max_charge", pixel.maxCharge, "electrons", {100, 260000}, "A pixel's charge is capped at this."),
    number("pixel.min_cluster_charge", pixel.minClusterCharge, "electrons", {0, 1e6}, "A cluster with more charge becomes a hit."),

    orAuto(table("tracks.layer_pairs", tracks.layerPairs, layerPairKeys, "The pairs of layers whose hits make doublets. For a described detector the default is auto.")),
    number("tracks.doublets.pair_count", doublets.pairCount, "", {1, kMaxLayerPairs}, "Only this many of the layer pairs are used: 13, 15 and 19 give Patatrack's sets."),
    number("tracks.doublets.max_skipped_layers", doublets.maxSkippedLayers, "", {0, 3}, "With layer_pairs: auto, how many layers a track may miss between two hits, or before its first."),
    toggle("tracks.doublets.z0_cut", doublets.z0Cut, "Whether max_z0 and the pairs' max_delta_r apply."),
    number("tracks.doublets.max_z0", doublets.maxZ0, "cm", {0.01, 100}, "How far from the beam spot a doublet may point, along the beam."),
    toggle("tracks.doublets.pt_cut", doublets.ptCut, "Whether min_pt applies."),
    number("tracks.doublets.min_pt", doublets.minPt, "GeV", {0.05, 100}, "The lowest pT of a doublet, taken to come from the beam line."),
    toggle("tracks.doublets.size_cut", doublets.sizeCut, "Whether the five cuts on the length of barrel clusters apply."),
    toggle("tracks.doublets.ideal_conditions", doublets.idealConditions, "If false, cluster lengths on the first layer's inner ladders are not trusted."),
    number("tracks.doublets.max_size_difference", doublets.maxSizeDifference, "pitch/8", {0, 1024}, "Between two barrel clusters, by inner layer."),
    number("tracks.doublets.min_size_towards_disk", doublets.minSizeTowardsDisk, "pitch/8", {0, 1024}, "The shortest barrel cluster that is paired with a disk, by layer."),
    number("tracks.doublets.max_size_mismatch", doublets.maxSizeMismatch, "pitch/8", {0, 1024}, "Between such a cluster and the length that the doublet's slope implies."),
    number("tracks.doublets.max_size_deficit", doublets.maxSizeDeficit, "pitch/8", {0, 1e6}, "How much shorter than that length any barrel cluster may be, by layer."),
    number("tracks.doublets.max_size_excess", doublets.maxSizeExcess, "pitch/8", {0, 1e6}, "How much longer."),

    choice("tracks.grid", tracks.grid, {"coarse", "medium", "fine"}, "64, 128 or 256 bins of azimuth for the search. Finer is faster for crowded layers, and finds the same tracks."),

    toggle("tracks.one_vertex.enabled", tracks.oneVertex.enabled, "For heavy ions: find the busiest collision first, from the hits of the first layer pair, and seek only its tracks."),
    number("tracks.one_vertex.max_z0", tracks.oneVertex.maxZ0, "cm", {0.01, 100}, "How far from that collision a doublet may point, along the beam."),

    orAuto(number("tracks.triplets.max_bend", tracks.triplets.maxBend, "", {1e-5, 0.1}, "The middle hit's distance from the others' line in r-z, over their difference in r, by middle layer.")),
    orAuto(number("tracks.triplets.max_tip", tracks.triplets.maxTip, "cm", {0.001, 1}, "How far three consecutive hits' circle may pass from the beam line, by inner layer.")),
    number("tracks.triplets.min_pt", tracks.triplets.minPt, "GeV", {0.1, 100}, "The lowest pT of that circle."),

    toggle("tracks.fishbone.early", tracks.fishbone.early, "Of two aligned doublets that end on one hit, drop the longer before hits are chained."),
    toggle("tracks.fishbone.late", tracks.fishbone.late, "The same among the doublets of chains, dropping the chains."),
    number("tracks.fishbone.max_angle", tracks.fishbone.maxAngle, "rad", {0.001, 0.1}, "The largest angle between aligned doublets."),
    toggle("tracks.fishbone.shortcuts", tracks.fishbone.shortcuts, "The early one also drops a doublet that joins the ends of a triplet, at any angle. This keeps chains few in a detector of many layers."),

    toggle("tracks.self_calibration.enabled", calibration.enabled, "Whether each event measures its own beam position and errors, and uses them where they contradict the conditions."),
    number("tracks.self_calibration.min_tracks", calibration.minTracks, "", {5, 400}, "The fewest four-hit tracks that can do so."),
    number("tracks.self_calibration.significance", calibration.significance, "sigma", {0, 1e6}, "How clearly they must contradict the conditions."),
    number("tracks.self_calibration.min_error_scale", calibration.minErrorScale, "", {1, 1000}, "Errors are widened only if the residuals are clearly over this many times too large."),
    number("tracks.self_calibration.max_search_offset", calibration.maxSearchOffset, "cm", {0.005, 100}, "If the beam is further from the beam spot, the search is repeated from there."),
    number("tracks.self_calibration.max_hit_error", calibration.maxHitError, "cm", {0, 1}, "An event whose hits need a larger extra error is flagged as misaligned."),
    number("tracks.self_calibration.max_barrel_shift", calibration.maxBarrelShift, "cm", {0, 10}, "So is one that finds a part of the barrel further from its place."),

    number("tracks.min_hits", tracks.minHits, "", {2, 16}, "The fewest hits on a track. Two suffice only where two layers are masked."),
    choice("tracks.fit", tracks.fit, {"broken_line", "riemann"}, "The track fit."),
    choice("tracks.fit_hits", tracks.fitHits, {"all", "first_four", "spread_four"}, "The hits of a long track that are fitted."),
    number("tracks.material.per_cm", tracks.material.perCm, "X0/cm", {0, 1}, "Material spread along the path."),
    number("tracks.material.per_layer", tracks.material.perLayer, "X0", {0, 1}, "Material at each hit, straight through the layer."),
    number("tracks.material.beam_pipe", tracks.material.beamPipe, "X0", {0, 1}, "Material in the beam pipe."),
    number("tracks.material.beam_pipe_radius", tracks.material.beamPipeRadius, "cm", {0, 100}, "Where that is."),
    number("tracks.hit_errors.barrel_x", tracks.hitErrors.barrelX, "cm", {0, 1}, "The least error of a barrel hit in the fit, for a cluster of 1, 2, 3... rows."),
    number("tracks.hit_errors.barrel_y", tracks.hitErrors.barrelY, "cm", {0, 1}, "Likewise along the columns."),
    number("tracks.hit_errors.disk_x", tracks.hitErrors.diskX, "cm", {0, 1}, "Likewise along the rows of a disk."),
    number("tracks.hit_errors.disk_y", tracks.hitErrors.diskY, "cm", {0, 1}, "Likewise along its columns."),

    number("tracks.two_hits.min_pt", tracks.twoHits.minPt, "GeV", {0.5, 1000}, "The lowest pT of a two-hit track."),
    number("tracks.three_hits.min_pt", tracks.threeHits.minPt, "GeV", {0, 1000}, "The lowest pT of a three-hit track."),
    number("tracks.three_hits.max_tip", tracks.threeHits.maxTip, "cm", {0, 10}, "Its largest transverse impact parameter."),
    number("tracks.three_hits.max_chi2_ndof", tracks.threeHits.maxChi2Ndof, "", {0, 1e6}, "Its largest chi2 per degree of freedom."),
    number("tracks.three_hits.max_shared_hits", tracks.threeHits.maxSharedHits, "", {0, 2}, "How many of its hits may be on better tracks."),
    number("tracks.more_hits.min_pt", tracks.moreHits.minPt, "GeV", {0, 1000}, "The lowest pT of a longer track."),
    number("tracks.more_hits.max_tip", tracks.moreHits.maxTip, "cm", {0, 10}, "Its largest transverse impact parameter."),
    number("tracks.more_hits.max_chi2_ndof", tracks.moreHits.maxChi2Ndof, "", {0, 1e6}, "Its largest chi2 per degree of freedom."),
    number("tracks.more_hits.max_shared_hits", tracks.moreHits.maxSharedHits, "", {0, 2}, "How many of its hits may be on better tracks."),
    number("tracks.chi2_scale", tracks.chi2Scale, "", {-1e3, 1e3}, "Both max_chi2_ndof are multiplied by this polynomial in min(pT, 10 GeV), from the constant up."),
    number("tracks.max_zip", tracks.maxZip, "cm", {0.01, 100}, "The largest longitudinal impact parameter."),

    number("tracks.cost.chi2", cost.chi2, "", {0, 100}, "A track's cost is a sum. This is the weight of ln(1 + chi2/4)."),
    number("tracks.cost.tip", cost.tip, "", {0, 100}, "The weight of ln(1 + (tip/2 sigma)^2)."),
    number("tracks.cost.zip", cost.zip, "", {0, 100}, "With one_vertex: likewise for the distance from that collision along the beam."),
    number("tracks.cost.cluster_length", cost.clusterLength, "", {0, 100}, "The weight of each hit's ln(1 + d^2), where d is its length less the expected one, in pixels."),
    number("tracks.cost.cluster_width", cost.clusterWidth, "", {0, 100}, "Likewise for its width."),
    number("tracks.cost.occupancy", cost.occupancy, "", {0, 100}, "The weight of ln(the event's hits/usual_hits)."),
    number("tracks.cost.usual_hits", cost.usualHits, "", {1, 1e7}, "The hits of an event whose occupancy costs nothing."),
    number("tracks.cost.stiff_pt", cost.stiffPt, "GeV", {0.1, 1e4}, "Above about this a track is stiff. Such particles are rare, and such fakes are not."),
    number("tracks.cost.stiff_chi2", cost.stiffChi2, "", {0, 100}, "Added to the weight of a stiff track's chi2."),
    number("tracks.cost.stiff_alone", cost.stiffAlone, "", {0, 100}, "For a stiff track of three hits with no hard collision at its zip."),
    number("tracks.cost.wider_errors", cost.widerErrors, "", {0, 100}, "The weight of ln(the factor by which self-calibration widened the track's variances)."),
    number("tracks.cost.two_hits", cost.twoHits, "", {-100, 100}, "For having only two hits."),
    number("tracks.cost.extra_hit", cost.extraHit, "", {-100, 0}, "For each hit after the third."),
    number("tracks.cost.shared_hit", cost.sharedHit, "", {0, 100}, "For each hit that is on a better track."),
    number("tracks.cost.near_vertex", cost.nearVertex, "", {-100, 0}, "For three hits, and twice for two: the weight of ln(1 + long tracks per 2 mm at this zip)."),
    number("tracks.cost.near_hard", cost.nearHard, "", {-100, 0}, "Likewise for starting at a hard collision, whose jets merge clusters and so spoil real tracks."),
    number("tracks.cost.hole", cost.hole, "", {0, 100}, "For three hits: for each layer where the track crosses a working module without a hit."),
    number("tracks.cost.long_hole", cost.longHole, "", {0, 100}, "Likewise for a longer track."),
    number("tracks.cost.hole_margin", cost.holeMargin, "cm", {0, 10}, "How far inside the module that crossing must be."),
    number("tracks.cost.max_loose", cost.maxLoose, "", {-1e6, 1e6}, "The highest cost of a loose track."),
    number("tracks.cost.max_tight", cost.maxTight, "", {-1e6, 1e6}, "The highest cost of a tight track."),
    number("tracks.cost.max_high_purity", cost.maxHighPurity, "", {-1e6, 1e6}, "The highest cost of a high-purity track."),
    choice("tracks.ranking", tracks.ranking, {"cost", "tip"}, "Between tracks of equal length that want the same hits, the lower of this wins."),
    choice("tracks.min_quality", tracks.minQuality, {kQualityNames.begin(), kQualityNames.end()}, "The lowest quality that is published."),
    number("tracks.pt_margin", tracks.ptMargin, "sigma", {0, 100}, "This many errors are added in quadrature to 1/pT for the robust pT, which ranks vertices and makes jets and isolation."),

    choice("vertices.clustering", vertices.clustering, {"density", "dbscan", "iterative", "mixture", "single"}, "How tracks are grouped along the beam."),
    number("vertices.min_hits", vertices.minHits, "", {3, 16}, "The fewest hits on a track that is used."),
    choice("vertices.three_hit_quality", vertices.threeHitQuality, {kQualityNames.begin(), kQualityNames.end()}, "The lowest quality of a three-hit track that is used; longer ones must be tight."),
    number("vertices.max_tip_significance", vertices.maxTipSignificance, "", {0, 1e6}, "The largest tip over its error of a track that is used."),
    number("vertices.pt_min", vertices.ptMin, "GeV", {0, 1000}, "The lowest pT of a track that is used."),
    number("vertices.pt_max", vertices.ptMax, "GeV", {0.1, 1e5}, "A track's robust pT is capped at this in a vertex's sum of pT squared."),
    number("vertices.widening", vertices.widening, "", {0, 100}, "A track that misses the beam line or fits poorly has scattered more. Its variance in z grows by this much for each unit of that chi2."),
    number("vertices.min_t", vertices.minT, "", {1, 1000}, "Density, DBSCAN and iterative clustering: the neighbours that make a track the core of a cluster."),
    number("vertices.eps", vertices.eps, "cm", {1e-4, 10}, "The largest distance between neighbours."),
    number("vertices.errmax", vertices.errMax, "cm", {1e-4, 10}, "The largest error in z of a core."),
    number("vertices.chi2max", vertices.chi2Max, "", {0, 1e6}, "The largest chi2 between compatible tracks."),
    number("vertices.mixture.max_seed_error", mixture.maxSeedError, "cm", {1e-4, 1}, "The largest error in z of a track that may seed a vertex."),
    number("vertices.mixture.seed_spacing", mixture.seedSpacing, "sigma", {0.1, 10}, "The least distance between two seeds."),
    number("vertices.mixture.background", mixture.background, "tracks/cm", {0.001, 1e4}, "The density of tracks that come from no vertex."),
    number("vertices.mixture.min_gain", mixture.minGain, "", {0, 1e4}, "Two vertices merge unless they raise the log-likelihood by this much."),
    number("vertices.mixture.gain_per_track", mixture.gainPerTrack, "", {0, 100}, "Added to that for each of their tracks, since the tails of a large vertex can look like a second one."),
    number("vertices.mixture.min_tracks", mixture.minTracks, "", {0, 1e4}, "A vertex needs more than this sum of shares in tracks."),
    number("vertices.mixture.rounds", mixture.rounds, "", {2, 100}, "Of moving and merging vertices."),
    choice("vertices.fit", vertices.fit, {"refit", "patatrack"}, "Whether a vertex is fitted again without its outliers, or exactly as Patatrack does it."),
    number("vertices.outlier_chi2", vertices.outlierChi2, "", {1, 1e6}, "A track with more leaves its vertex."),
    toggle("vertices.split", vertices.split, "Whether a poorly fitted vertex is split in two."),
    number("vertices.split_chi2_ndof", vertices.splitChi2Ndof, "", {0, 1e6}, "The chi2 per degree of freedom from which it is."),

    number("limits.digis", limits.digis, "", {1, 1e8}, "An event with more raw words or digis is flagged and not reconstructed."),
    number("limits.module_pixels", limits.modulePixels, "", {1, 16000}, "A module with more digis or hits is left out, and the event flagged."),
    number("limits.hits", limits.hits, "", {1, 8e5}, "An event with more hits is flagged and not reconstructed."),
    number("limits.doublets", limits.doublets, "", {1, 4e9}, "An event with more outer doublets is flagged and gets no tracks."),
    number("limits.triplets", limits.triplets, "", {1, 1e8}, "Likewise for proposed triplets."),
    number("limits.candidates", limits.candidates, "", {1, 1e8}, "Likewise for fitted candidates, and for chains of n hits times n/3."),
    number("limits.steps", limits.steps, "", {1, 3e9}, "Likewise for the hits and links that the search looks at."),
    number("limits.tracks", limits.tracks, "", {1, 250000}, "Likewise for tracks, counted before min_quality applies."),

    number("memory.digis", memory.digis, "", {1, 1e8}, "The raw words or digis of a usual event. A GPU stream has memory for a batch of them."),
    number("memory.hits", memory.hits, "", {1, 8e5}, "The room for hits in such an event; other sizes get their share. An event that needs more is redone, with the same result."),
    number("memory.triplets", memory.triplets, "", {1, 1e8}, "Likewise for triplets."),
    number("memory.candidates", memory.candidates, "", {1, 1e8}, "Likewise for fitted candidates, and for chains of n hits times n/3."),
    number("memory.tracks", memory.tracks, "", {1, 250000}, "Likewise for tracks."),
  };
}
// clang-format on

}  // namespace hairtrigger

// The key, unit, range and meaning of each setting of the ECAL.
#include "config/keys.hpp"

namespace hairtrigger {

// clang-format off
Keys ecalKeys(ecal::Settings& settings) {
  auto& clusters = settings.clusters;
  auto& barrel = settings.barrel.outOfTime;
  auto& endcap = settings.endcap.outOfTime;
  return {
    number("limits.ecal_channels", settings.maxChannels, "", {1, 1e7}, "An event with more ECAL channels, or over ten times as many samples, is flagged and gets no ECAL result."),
    number("limits.ecal_clusters", settings.maxClusters, "", {1, 1e5}, "An event with more ECAL clusters is flagged and gets none."),

    toggle("ecal.barrel.max_sample", settings.barrel.maxSample, "Whether a barrel pulse that switches gain takes its amplitude from the peak sample, with no fit."),
    number("ecal.barrel.time_offset", settings.barrel.timeOffset, "ns", {-100, 100}, "What the ratio method reads for an in-time barrel pulse."),
    number("ecal.barrel.min_hit_energy", settings.barrel.minHitEnergy, "GeV", {0.001, 1000}, "A barrel hit with more counts in clusters and sums."),
    number("ecal.barrel.out_of_time.noise_term", barrel.noiseTerm, "ns", {0, 1000}, "A barrel hit's time resolution has this term, times its noise over its amplitude."),
    number("ecal.barrel.out_of_time.constant_term", barrel.constantTerm, "ns", {0, 100}, "The term that is added to it in quadrature."),
    number("ecal.barrel.out_of_time.sigmas", barrel.sigmas, "", {1, 1e6}, "A hit that is further than so many resolutions from both 0 and the event's clock is out of time."),
    toggle("ecal.endcap.max_sample", settings.endcap.maxSample, "As for the barrel."),
    number("ecal.endcap.time_offset", settings.endcap.timeOffset, "ns", {-100, 100}, "As for the barrel."),
    number("ecal.endcap.min_hit_energy", settings.endcap.minHitEnergy, "GeV", {0.001, 1000}, "As for the barrel."),
    number("ecal.endcap.out_of_time.noise_term", endcap.noiseTerm, "ns", {0, 1000}, "As for the barrel."),
    number("ecal.endcap.out_of_time.constant_term", endcap.constantTerm, "ns", {0, 100}, "As for the barrel."),
    number("ecal.endcap.out_of_time.sigmas", endcap.sigmas, "", {1, 1e6}, "As for the barrel. By default no time is too far, since pile-up spoils those of the endcaps."),

    number("ecal.fit.max_passes", settings.fit.maxPasses, "", {1, 1000}, "A fit that has not settled by then is flagged as not converged."),
    number("ecal.fit.tolerance", settings.fit.tolerance, "", {1e-6, 1e6}, "A fit has settled when a pass changes its chi2 by less."),
    number("ecal.fit.poor_chi2", settings.fit.poorChi2, "", {0, 1e9}, "A fit with more is flagged as poor."),
    number("ecal.time.min_energy", settings.minTimedEnergy, "GeV", {-1e6, 1e6}, "The lowest energy of a hit that is timed."),

    number("ecal.spikes.min_et", settings.spikes.minEt, "GeV", {0, 1e6}, "A hit that has more, with its brightest neighbour, may be flagged as a spike."),
    number("ecal.spikes.max_swiss_cross", settings.spikes.maxSwissCross, "", {0, 1}, "Both are spikes if 1 - (the energy on their sides)/(their own) is larger."),
    number("ecal.dead.min_shower_et", settings.dead.minShowerEt, "GeV", {0, 1e6}, "A dead crystal whose eight neighbours hold no more gets their mean energy."),
    number("ecal.dead.shower_weight", settings.dead.showerWeight, "", {0, 100}, "Otherwise it gets up to this many times their energy, the more the more evenly it lies around."),

    number("ecal.clusters.min_seed_et", clusters.minSeedEt, "GeV", {0.01, 1e4}, "The lowest ET of a cluster's seed crystal."),
    number("ecal.clusters.half_width", clusters.halfWidth, "crystals", {1, 10}, "How far from its seed a cluster gathers in eta, and at least in phi."),
    number("ecal.clusters.max_delta_phi", clusters.maxDeltaPhi, "rad", {0, 1}, "How far it gathers in phi."),
    number("ecal.clusters.isolation_cone", clusters.isolationCone, "", {0, 1}, "The radius in eta and phi within which other ET counts as its isolation."),
  };
}
// clang-format on

}  // namespace hairtrigger

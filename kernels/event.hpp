// What goes into an engine and what comes out, as columns. Views own nothing.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string_view>

#include "kernels/core/types.hpp"
#include "kernels/ecal/event.hpp"

namespace hairtrigger {

struct EventId {
  uint32_t run = 0;
  uint32_t lumiSection = 0;
  uint64_t event = 0;

  auto operator<=>(const EventId&) const = default;
};

/// FED fragments back to back, each with its headers and trailers. The sizes add up to the number of words.
struct RawFragments {
  View<uint32_t> fed;
  View<uint32_t> size;  ///< 32-bit words in each fragment
  View<uint32_t> words;
};

template <template <class> class Column>
struct DigiColumns {
  Column<uint16_t> module, row, column, adc;
};

/// Results list hits by module, then local y, then local x.
template <template <class> class Column>
struct HitColumns {
  Column<uint16_t> module;
  Column<float> xLocal, yLocal, varXLocal, varYLocal;
  Column<float> x, y, z;  ///< from the beam spot; of an input, only hits that are given by layer need them
  Column<uint32_t> charge;
  Column<int16_t> sizeX, sizeY;  ///< eighths of a pitch; negative at the module's edge; 0 if unknown
};

enum class Quality : uint8_t { loose, tight, highPurity };
inline constexpr std::array<std::string_view, 3> kQualityNames{"loose", "tight", "high_purity"};

/// Tracks by falling pT, at their closest approach to the beam line: the point (tip sin phi, -tip cos phi, zip).
template <template <class> class Column>
struct TrackColumns {
  Column<int8_t> charge;
  Column<float> pt, eta, phi, tip, zip;
  Column<float> chi2Ndof;
  Column<float> sigmaPhi, sigmaTip, sigmaInvPt, sigmaCotTheta, sigmaZip;
  Column<float> covPhiTip, covPhiInvPt, covTipInvPt, covCotThetaZip;  ///< InvPt is q/pT; other covariances are 0
  Column<uint8_t> quality;                                            ///< a Quality
  Column<int32_t> vertex;                                             ///< -1 for none
  Column<uint8_t> hitCount;
  Column<uint32_t> hits;  ///< hitCount hit numbers for each track in turn, from the inside out
};

/// Vertices by falling sum of their tracks' robust pT squared.
template <template <class> class Column>
struct VertexColumns {
  Column<float> z, weight, chi2;  ///< the weight is 1/variance
  Column<int32_t> ndof;
  Column<float> sumPt2;
};

/// The columns of one kind have equal lengths. Of the three kinds of pixel data, the first that is not empty is used.
/// Values need no checking: the engine drops, counts and flags bad ones.
struct EventView {
  RawFragments raw;
  DigiColumns<View> digis;
  HitColumns<View> hits;
  ecal::DigiColumns<View> ecal{};
  bool keepHits = false;  ///< as EngineOptions::keepHits, for this event alone
  /// Set by the engine for a second search: where the first found the beam, from the conditions' beam spot.
  std::optional<Point> beamFound{};
};

/// Bits of a result's status.
enum class Flag : uint8_t {
  unknownFed,       ///< a fragment from a FED that the cabling lacks was ignored
  repeatedFed,      ///< a FED came twice; all its fragments were ignored
  badFragment,      ///< a header or trailer is wrong; the fragment was decoded if it could be
  fedError,         ///< a working link sent an error word that is not routine
  droppedWords,     ///< words, digis or hits with an impossible address or value were dropped
  duplicatePixels,  ///< a pixel came more than once; its highest charge was kept
  noisyModule,      ///< a module with more than limits.module_pixels digis or hits was left out
  tooManyDigis,     ///< past limits.digis: nothing was reconstructed
  tooManyHits,      ///< past limits.hits: nothing was reconstructed
  searchLimit,      ///< past a limit on doublets, triplets, candidates or steps: hits only
  tooManyTracks,    ///< past limits.tracks: hits only
  droppedChannels,  ///< ECAL channels with an unknown or repeated crystal, or a wrong sample count, were dropped
  tooManyChannels,  ///< past limits.ecal_channels: nothing of the ECAL was reconstructed
  tooManyClusters,  ///< past limits.ecal_clusters: ECAL hits and sums only
  incomplete,       ///< the data of one detector did not come in time; raised by the daemon
  missingFed,       ///< a cabled FED that is not masked sent nothing
  staleFed,         ///< a FED's trigger counter or bunch crossing is not that of most FEDs; it was ignored
  wrongGains,       ///< the clusters' charge is far from what particles leave, as with the wrong pixel.calibration
  wrongBeamSpot,    ///< the beam is too far from the conditions' beam spot for the event to find it
  misaligned,       ///< the hits miss their tracks by more than the event can make up for
};
inline constexpr std::array<std::string_view, 20> kFlagNames{
    "unknown_fed",      "repeated_fed",     "bad_fragment",      "fed_error",         "dropped_words",
    "duplicate_pixels", "noisy_module",     "too_many_digis",    "too_many_hits",     "search_limit",
    "too_many_tracks",  "dropped_channels", "too_many_channels", "too_many_clusters", "incomplete",
    "missing_fed",      "stale_fed",        "wrong_gains",       "wrong_beam_spot",   "misaligned"};

HOST_DEVICE constexpr uint32_t bit(Flag flag) { return 1U << static_cast<uint32_t>(flag); }

struct EventSummary {
  uint32_t flags = 0;
  uint32_t digis = 0;  ///< distinct pixels that passed decoding and calibration
  uint32_t droppedWords = 0;
  uint32_t duplicatePixels = 0;
  uint32_t errorWords = 0;
  uint32_t hits = 0;
  uint32_t tracks = 0;
  uint32_t vertices = 0;
  uint32_t missingFeds = 0;
  uint32_t staleFeds = 0;
  uint32_t inactiveLinks = 0;  ///< that reported error 25 or 29

  bool operator==(const EventSummary&) const = default;
};

/// What the event's own tracks say of the beam and of the alignment. All is 0 if it had too few to tell.
struct SelfCalibration {
  uint32_t tracks = 0;         ///< that were used
  uint32_t searches = 0;       ///< 2 if the search was repeated with what the first had found
  float beamX = 0, beamY = 0;  ///< in the detector's frame
  float beamOffset = 0;        ///< of that from the conditions' beam spot
  float errorScale = 0;        ///< the spread of the tracks' residuals, over the one that the settings lead to expect
  float extraHitError = 0;     ///< added in quadrature to each hit's errors; 0 unless the event called for it
  float barrelShift = 0;       ///< the most by which a quadrant of the barrel was moved; likewise

  bool operator==(const SelfCalibration&) const = default;
};

struct ResultView {
  EventSummary summary;
  HitColumns<View> hits;  ///< empty unless EngineOptions::keepHits
  TrackColumns<View> tracks;
  VertexColumns<View> vertices;
  ecal::ResultView ecal{};
  /// The origin of the hits, tracks and vertices: the conditions' beam spot, unless the event clearly contradicts it.
  /// That of the ECAL is the detector's centre.
  Point beamSpot{};
  SelfCalibration calibration{};
};

/// Calls visit(name, count) for each count of an EventSummary.
template <class Visit, class Summary>
void forEachCount(Visit visit, Summary& summary) {
  visit("digis", summary.digis);
  visit("dropped_words", summary.droppedWords);
  visit("duplicate_pixels", summary.duplicatePixels);
  visit("error_words", summary.errorWords);
  visit("hits", summary.hits);
  visit("tracks", summary.tracks);
  visit("vertices", summary.vertices);
  visit("missing_feds", summary.missingFeds);
  visit("stale_feds", summary.staleFeds);
  visit("inactive_links", summary.inactiveLinks);
}

/// Calls visit(name, value) for each member of a SelfCalibration.
template <class Visit, class Calibration>
void forEachMeasurement(Visit visit, Calibration& calibration) {
  visit("calibration_tracks", calibration.tracks);
  visit("searches", calibration.searches);
  visit("measured_beam_x", calibration.beamX);
  visit("measured_beam_y", calibration.beamY);
  visit("beam_offset", calibration.beamOffset);
  visit("error_scale", calibration.errorScale);
  visit("extra_hit_error", calibration.extraHitError);
  visit("barrel_shift", calibration.barrelShift);
}

// Each forEachColumn calls visit(name, column of the first table, column of the second, ...).

template <class Visit, template <class> class... Column>
void forEachColumn(Visit visit, DigiColumns<Column>&... digis) {
  visit("module", digis.module...);
  visit("row", digis.row...);
  visit("column", digis.column...);
  visit("adc", digis.adc...);
}

template <class Visit, template <class> class... Column>
void forEachColumn(Visit visit, HitColumns<Column>&... hits) {
  visit("module", hits.module...);
  visit("x_local", hits.xLocal...);
  visit("y_local", hits.yLocal...);
  visit("var_x_local", hits.varXLocal...);
  visit("var_y_local", hits.varYLocal...);
  visit("x", hits.x...);
  visit("y", hits.y...);
  visit("z", hits.z...);
  visit("charge", hits.charge...);
  visit("size_x", hits.sizeX...);
  visit("size_y", hits.sizeY...);
}

/// Leaves out `hits`, whose length is not the number of tracks.
template <class Visit, template <class> class... Column>
void forEachColumn(Visit visit, TrackColumns<Column>&... tracks) {
  visit("charge", tracks.charge...);
  visit("pt", tracks.pt...);
  visit("eta", tracks.eta...);
  visit("phi", tracks.phi...);
  visit("tip", tracks.tip...);
  visit("zip", tracks.zip...);
  visit("chi2_ndof", tracks.chi2Ndof...);
  visit("sigma_phi", tracks.sigmaPhi...);
  visit("sigma_tip", tracks.sigmaTip...);
  visit("sigma_inv_pt", tracks.sigmaInvPt...);
  visit("sigma_cot_theta", tracks.sigmaCotTheta...);
  visit("sigma_zip", tracks.sigmaZip...);
  visit("cov_phi_tip", tracks.covPhiTip...);
  visit("cov_phi_inv_pt", tracks.covPhiInvPt...);
  visit("cov_tip_inv_pt", tracks.covTipInvPt...);
  visit("cov_cot_theta_zip", tracks.covCotThetaZip...);
  visit("quality", tracks.quality...);
  visit("vertex", tracks.vertex...);
  visit("hit_count", tracks.hitCount...);
}

template <class Visit, template <class> class... Column>
void forEachColumn(Visit visit, VertexColumns<Column>&... vertices) {
  visit("z", vertices.z...);
  visit("weight", vertices.weight...);
  visit("chi2", vertices.chi2...);
  visit("ndof", vertices.ndof...);
  visit("sum_pt2", vertices.sumPt2...);
}

}  // namespace hairtrigger

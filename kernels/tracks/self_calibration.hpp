// Before any track is chosen, fits a sample of the four-hit chains, nearly all of which are real. Where they clearly
// contradict the conditions, it leaves corrections for the fit, or asks for a second search.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/budget.hpp"
#include "kernels/tracks/chain_fit.hpp"
#include "kernels/tracks/residuals.hpp"

namespace hairtrigger {

struct SelfCalibrate : Stage {
  static constexpr const char* kName = "self_calibrate";
  static constexpr uint32_t kThreads = 512;
  static constexpr bool kOneTeam = true;
  static bool isUsed(const Context& context) { return context.settings.tracks.selfCalibration.enabled; }

  static constexpr uint32_t kLength = 4;
  static constexpr uint32_t kWanted = 400, kMostSampled = 512;
  static_assert(kMostSampled <= TeamSums::kMostItems);

  struct Shared {
    std::array<SampledTrack, kMostSampled> tracks;
    std::array<uint32_t, size_t{kLength} * kMostSampled> chains;
    BeamBins bins;
    TeamSums sums;
    uint32_t count;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (chainsAbandoned(context, work)) return;
    const SelfCalibrationSettings& settings = context.settings.tracks.selfCalibration;
    Findings findings{.flags = work.input.searchedBefore ? bit(Flag::wrongBeamSpot) : 0};
    const uint32_t count = sample(team, shared, work);
    if (count >= settings.minTracks) measure(team, shared, context, work, count, findings);
    team.once([&] { work.counters->findings = findings; });
  }

 private:
  /// Chooses by content. Only an event in which hundreds of hits coincide has too many.
  template <class Team>
  HOST_DEVICE static uint32_t sample(Team& team, Shared& shared, const Work& work) {
    const uint32_t chains = work.counters->chains[kLength];
    team.once([&] { shared.count = 0; });
    team.forEach(chains, [&](uint32_t chain) {
      const uint32_t* hits = work.chainPool(kLength) + size_t{kLength} * chain;
      const auto bitsOf = [&](uint32_t k) { return std::bit_cast<uint32_t>(work.hitDetails[hits[k]].yLocal); };
      const uint32_t digest = scrambled(scrambled(bitsOf(0)) >> 8 ^ bitsOf(kLength - 1));
      if (uint64_t{digest} * chains >> 32 >= kWanted) return;
      const uint32_t place = Team::append(shared.count);
      for (uint32_t k = 0; k < kLength && place < kMostSampled; ++k) shared.chains[kLength * place + k] = hits[k];
    });
    return shared.count <= kMostSampled ? shared.count : 0;
  }

  /// Lagrange's weights for going from the hits' radii to 0: on a parabola across the beam, and on a line along it.
  template <class Real, class PackAt>
  HOST_DEVICE static std::array<Vector3<Real>, 2> leversOf(PackAt packAt) {
    constexpr float kLeastStep = 0.5F;  // cm
    const Real a = radiusOf(packAt(0).position());
    const Real b = greater(radiusOf(packAt(1).position()), a + kLeastStep);
    const Real c = greater(radiusOf(packAt(kLength - 1).position()), b + kLeastStep);
    const auto partsAt = [&](uint32_t i) { return packAt(i).sensor(&Sensor::barrelParts).xyz; };
    const Vector3<Real> inner = partsAt(0), second = partsAt(1) - inner, last = partsAt(kLength - 1) - inner;
    const auto scaled = [](const Vector3<Real>& levers) {
      const auto one = [](const Real& x) { return clamped(x * (1 / SampledTrack::kMostLever), Real(-1.F), Real(1.F)); };
      return Vector3<Real>{one(levers.x), one(levers.y), one(levers.z)};
    };
    return {scaled(inner + a * c / ((a - b) * (c - b)) * second + a * b / ((c - a) * (c - b)) * last),
            scaled(inner + a / (a - b) * second)};
  }

  template <class Team>
  HOST_DEVICE static void fitSample(Team& team, Shared& shared, const Context& context, const Work& work,
                                    uint32_t count, const Corrections& corrections) {
    using Real = typename Team::Real;
    team.forEach(packsFor<Real>(count), [&](uint32_t pack) {
      const uint32_t first = pack * kLanes<Real>;
      const uint32_t filled = lesser(count - first, kLanes<Real>);
      const uint32_t* chains = shared.chains.data() + kLength * first;
      const Helix<Real> helices = fitChains<Real>(context, work, corrections, chains, kLength, filled);
      const auto levers =
          leversOf<Real>([&](uint32_t i) { return HitPack<Real>(context, work, chains + i, kLength, filled); });
      for (uint32_t lane = 0; lane < filled; ++lane) {
        const Helix<float> h = fromLane<float>(helices, lane);
        const bool sound = (h.varTip > 0) & (h.varZip > 0) &
                           (abs(h.tip) + abs(h.cotTheta) + abs(h.zip) + h.varTip + h.varZip + h.chi2Ndof < 1e4F);
        // One that is not gets no weight anywhere.
        shared.tracks[first + lane] = sound ? SampledTrack{h.cosPhi,
                                                           h.sinPhi,
                                                           h.tip,
                                                           h.varTip,
                                                           h.cotTheta,
                                                           h.zip,
                                                           h.varZip,
                                                           3 * h.chi2Ndof,
                                                           fromLane<float>(levers[0], lane),
                                                           fromLane<float>(levers[1], lane)}
                                            : SampledTrack{0, 0, 1e4F, 1, 0, 0, 1, 1e4F, {}, {}};
      }
    });
  }

  /// The extra variance that would bring an excess down to 1, if the stated variance were `usual`.
  HOST_DEVICE static float widened(float extra, float usual, Excess excess) {
    return greater((extra + usual) * excess.ratio - usual, 0.F);
  }

  template <class Team>
  HOST_DEVICE static void measure(Team& team, Shared& shared, const Context& context, const Work& work, uint32_t count,
                                  Findings& findings) {
    constexpr float kUsualResidual = 0.004F, kUsualTipError = 0.008F;  // cm, mostly from scattering
    constexpr float kBeamWidth = 0.001F;  // cm, by which a collision may miss the beam line
    constexpr float kTolerance = 0.1F;    // of an excess
    constexpr uint32_t kMostFits = 4;
    const SelfCalibrationSettings& settings = context.settings.tracks.selfCalibration;
    const auto isClear = [&](const Excess& excess) {
      return excess.ratio > 1 + kTolerance + settings.significance * excess.relativeError;
    };
    const Residuals<Team> residuals(team, shared.sums, {shared.tracks.data(), count});
    Corrections& corrections = findings.corrections;
    SelfCalibration& report = findings.report;
    const auto refit = [&] {
      fitSample(team, shared, context, work, count, corrections);
      return residuals.beam();
    };
    BeamEstimate beam = refit();
    if (beam.tracks < static_cast<float>(settings.minTracks)) return;
    std::array<Excess, 2> excesses = residuals.excesses(beam.position, 0);
    report.errorScale = sqrt(excesses[0].ratio);
    bool across = false, along = false;
    for (uint32_t round = 0; round < 3 && count >= 4 * settings.minTracks; ++round) {
      const Solution<8> xy = residuals.shiftAcrossBeam(beam.position);
      const Solution<3> z = residuals.shiftAlongBeam(beam.position, shared.bins);
      across |= xy.isSignificant(settings.significance);
      along |= z.isSignificant(settings.significance);
      if (!across && !along) break;
      corrections.shifted = true;
      BarrelShift& b = corrections.barrel;
      const auto partsOf = [](const auto& solution, uint32_t first) {
        return (1 / SampledTrack::kMostLever) *
               Point{solution.parameters[first], solution.parameters[first + 1], solution.parameters[first + 2]};
      };
      if (across) b.x = b.x + partsOf(xy, 0), b.y = b.y + partsOf(xy, 3);
      if (along) b.z = b.z + partsOf(z, 0);
      beam = refit();
      excesses = residuals.excesses(beam.position, 0);
    }
    for (uint32_t fits = 1;
         fits == 1 ? isClear(excesses[0]) : fits < kMostFits && abs(excesses[0].ratio - 1) > kTolerance; ++fits) {
      corrections.hitVariance = widened(corrections.hitVariance, square(kUsualResidual), excesses[0]);
      beam = refit();
      excesses = residuals.excesses(beam.position, 0);
    }
    if (isClear(excesses[1])) {
      const float first = widened(0, square(kUsualTipError), excesses[1]);
      corrections.beamVariance = widened(first, square(kUsualTipError), residuals.excesses(beam.position, first)[1]);
    }
    const bool isAway =
        dot(beam.position, beam.position) > square(settings.significance) * (square(beam.error) + square(kBeamWidth));
    if (work.input.searchedBefore || corrections.shifted || isAway) corrections.beam = beam.position;

    const Point offset = work.input.shift + beam.position;
    report.tracks = count;
    report.searches = work.input.searchedBefore ? 2 : 1;
    report.beamX = context.beamSpot.x + offset.x;
    report.beamY = context.beamSpot.y + offset.y;
    report.beamOffset = radiusOf(offset);
    report.extraHitError = sqrt(corrections.hitVariance);
    const bool searchSuffered = radiusOf(corrections.beam) > settings.maxSearchOffset;
    findings.searchAgain = searchSuffered && !work.input.searchedBefore;
    findings.flags = (searchSuffered ? bit(Flag::wrongBeamSpot) : 0) |
                     (report.extraHitError > settings.maxHitError ? bit(Flag::misaligned) : 0);
  }
};

}  // namespace hairtrigger

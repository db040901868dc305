// Times the energetic hits, a group at a time, with a team's members sharing out the pairs of samples.
#pragma once

#include "kernels/ecal/channel.hpp"
#include "kernels/ecal/clock.hpp"
#include "kernels/ecal/ratio_method.hpp"

namespace hairtrigger::ecal {

struct FindTimes : EcalStage<FindTimes> {
  static constexpr const char* kName = "ecal_time";
  static constexpr uint32_t kThreads = 128;
  static constexpr uint32_t kTeamsPerMultiprocessor = 8;
  static constexpr uint32_t kGroup = 8;
  static constexpr uint32_t kPairs = triangle(kSamples - 1);

  template <class Real>
  struct TimedPack {
    RatioMethod<Real> method;
    std::array<Weighted<Real>, kPairs> times;
    std::array<Real, kPairs> qualities;
  };

  /// Holds the group as packs of any width.
  struct alignas(64) Shared {
    std::array<std::byte, kGroup * sizeof(TimedPack<float>)> bytes;
  };

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& shared, const Scene& scene) {
    using Real = typename Team::Real;
    static_assert(kGroup / kLanes<Real> * sizeof(TimedPack<Real>) <= sizeof(Shared));
    auto* packs = reinterpret_cast<TimedPack<Real>*>(shared.bytes.data());
    const uint32_t timed = scene.work.counters->timed;
    team.forTasks((timed + kGroup - 1) / kGroup, [&](uint32_t group) {
      const uint32_t* hits = scene.work.timed + group * kGroup;
      const uint32_t count = lesser(timed - group * kGroup, kGroup);
      const uint32_t packCount = packsFor<Real>(count);
      team.forEach(packCount, [&](uint32_t pack) {
        std::array<RatioMethod<float>, kLanes<Real>> lanes;
        for (uint32_t lane = 0; lane < kLanes<Real>; ++lane) {
          prepare(Channel(scene, hits[lesser(pack * kLanes<Real> + lane, count - 1)]), lanes[lane]);
        }
        join(lanes, packs[pack].method);
      });
      team.forEach(packCount * kPairs, [&](uint32_t item) { timePair(packs[item % packCount], item / packCount); });
      team.forEach(packCount, [&](uint32_t pack) {
        const Weighted<Real> time = combine(packs[pack]);
        forEachLane<Real>(time.weight > 0.F && abs(time.value) < 1e6F, count - pack * kLanes<Real>, [&](uint32_t lane) {
          record<Team>(scene, hits[pack * kLanes<Real> + lane], laneOf(time.value, lane) - kPeakSample);
        });
      });
    });
  }

 private:
  HOST_DEVICE static void prepare(const Channel& channel, RatioMethod<float>& method) {
    // The pedestal at gain 12 comes from the first samples.
    const Gain& gain12 = channel.crystal->gains[0];
    float pedestal = channel.gainId(0) == 1 ? channel.counts(0) : gain12.mean;
    const bool two =
        channel.gainId(0) == 1 && channel.gainId(1) == 1 && abs(channel.counts(1) - pedestal) < 3 * gain12.rms;
    if (two) pedestal = (pedestal + channel.counts(1)) / 2;
    method.pedestalSamples = two ? 2 : 1;
    method.barrel = inBarrel(channel.cell);

    float peak = 0;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      const float signal = channel.gainId(i) == 1 ? channel.counts(i) - pedestal : channel.signal(i);
      const bool slewed = method.barrel && i + 1 < kSamples && channel.gainId(i + 1) > channel.gainId(i);
      method.error[i] = channel.noise(i);
      method.signal[i] = slewed ? 0 : signal;
      method.weight[i] = slewed ? 0 : 1 / square(method.error[i]);
      if (i > 0 && signal <= peak) continue;
      peak = signal;
      method.peakError = method.error[i];
    }
  }

  template <class Real>
  HOST_DEVICE static void join(const std::array<RatioMethod<float>, kLanes<Real>>& lanes, RatioMethod<Real>& pack) {
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      pack.signal[i] = gather<Real>([&](uint32_t lane) { return lanes[lane].signal[i]; });
      pack.error[i] = gather<Real>([&](uint32_t lane) { return lanes[lane].error[i]; });
      pack.weight[i] = gather<Real>([&](uint32_t lane) { return lanes[lane].weight[i]; });
    }
    pack.pedestalSamples = gather<Real>([&](uint32_t lane) { return lanes[lane].pedestalSamples; });
    pack.peakError = gather<Real>([&](uint32_t lane) { return lanes[lane].peakError; });
    pack.barrel = gather<Real>([&](uint32_t lane) { return lanes[lane].barrel ? 1.F : 0.F; }) > 0.F;
  }

  /// A pair that gives no time has the quality kUnusable.
  static constexpr float kUnusable = 3e38F;

  template <class Real>
  HOST_DEVICE static void timePair(TimedPack<Real>& pack, uint32_t pair) {
    uint32_t j = 1;
    while (triangle(j) <= pair) ++j;
    const uint32_t i = pair - triangle(j - 1);
    pack.qualities[pair] = Real(kUnusable);
    pack.times[pair] = {Real(0.F), Real(0.F)};
    const auto ratio = pack.method.ratio(i, j);
    if (laneBits(ratio.usable) == 0) return;
    const Weighted<Real> time = pack.times[pair] = pack.method.timeOf(ratio, i, j);
    if (laneBits(time.weight > 0.F) == 0) return;
    const Real quality = pack.method.fitAt(time.value).quality;
    pack.qualities[pair] = select(time.weight > 0.F && quality > 0.F, quality, Real(kUnusable));
  }

  /// Averages the pairs that fit about as well as the best.
  template <class Real>
  HOST_DEVICE static Weighted<Real> combine(const TimedPack<Real>& pack) {
    Real best(kUnusable);
    for (const Real& quality : pack.qualities) best = lesser(quality, best);
    WeightedMean<Real> mean;
    for (uint32_t pair = 0; pair < kPairs; ++pair) {
      mean.add(pack.qualities[pair] - best < 1.F && best < kUnusable, pack.times[pair]);
    }
    return pack.method.refine(mean);
  }

  template <class Team>
  HOST_DEVICE static void record(const Scene& scene, uint32_t hit, float jitter) {
    const HitColumns<Out>& hits = scene.work.hits;
    const uint32_t cell = scene.work.cell[hit];
    const float time = jitter * kSampleNs + scene.tables.timeConstants[cell] - scene.settings.at(cell).timeOffset;
    hits.jitter[hit] = jitter;
    hits.time[hit] = time;
    hits.flags[hit] |= kTimed;
    Clock::vote<Team>(scene, hit, time);
  }
};

}  // namespace hairtrigger::ecal

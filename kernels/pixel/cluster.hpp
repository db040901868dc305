// Decodes, calibrates and clusters one group of modules at a time, in fast memory.
#pragma once

#include "kernels/pixel/pixel_group.hpp"
#include "kernels/pixel/prepare.hpp"

namespace hairtrigger {

struct Cluster : Stage {
  static constexpr const char* kName = "cluster";

  struct Shared {
    alignas(Pixel) std::array<uint32_t, 10'752> words;  ///< 1,250 pixels on 24 modules of the Phase-1 detector
    uint32_t clusters, unusable;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (work.input.kind == Input::Kind::hits) return;
    team.forTasks(context.groupCount, [&](uint32_t group) {
      const Slice items = itemsOf(team, context, work, group);
      const uint32_t earlierModules = context.groupModules.start[group];
      const uint32_t modules = context.groupModules.start[group + 1] - earlierModules;
      const auto clusterIn = [&](uint32_t* byPixel, uint32_t* byModule) {
        clusterGroup(team, shared, context, work, group, items, {context, byPixel, byModule, modules, items.count});
      };
      if (items.count == 0) return;
      // Two calls, so that the compiler knows which kind of memory each works on.
      const size_t pixelWords = PixelGroup::pixelWords(items.count);
      if (pixelWords + PixelGroup::moduleWords(context, modules) <= shared.words.size()) {
        clusterIn(shared.words.data(), shared.words.data() + pixelWords);
      } else {
        uint32_t* byModule = work.clustering + PixelGroup::pixelWords(work.input.count);
        clusterIn(work.clustering + PixelGroup::pixelWords(items.first),
                  byModule + PixelGroup::moduleWords(context, earlierModules));
      }
    });
  }

 private:
  /// The group's words or digis.
  template <class Team>
  HOST_DEVICE static Slice itemsOf(Team& team, const Context& context, const Work& work, uint32_t group) {
    if (work.input.kind == Input::Kind::digis) {
      const uint32_t first = group == 0 ? 0 : work.groupEnd[group - 1];
      return {first, work.groupEnd[group] - first};
    }
    const Slice fragment = work.input.fragments[group];
    if (fragment.count == 0) return {};
    const Payload payload = payloadOf(work.input.words, fragment, context.feds[group]);
    if (payload.faulty) team.once([&] { Team::setBits(work.counters->summary.flags, bit(Flag::badFragment)); });
    return payload.words;
  }

  /// Counts a word or digi that gave no pixel.
  template <class Team>
  HOST_DEVICE static void note(const Work& work, WordKind kind, uint32_t link) {
    EventSummary& summary = work.counters->summary;
    if (kind == WordKind::ignored) return;
    Team::add(kind == WordKind::impossible ? summary.droppedWords : summary.errorWords, 1U);
    if (kind == WordKind::error || kind == WordKind::timeOut) Team::setBits(summary.flags, bit(Flag::fedError));
    if (kind != WordKind::linkOff && kind != WordKind::timeOut) return;
    const uint32_t own = 1U << link % 32;
    if ((Team::setBits(work.inactiveLinks[link / 32], own) & own) == 0) Team::add(summary.inactiveLinks, 1U);
  }

  /// Calls keep(i, pixel) for each word or digi.
  template <class Team, class Keep>
  HOST_DEVICE static void readPixels(Team& team, const Context& context, const Work& work, uint32_t group, Slice items,
                                     Keep keep) {
    const Calibration calibration(context);
    using Real = typename Team::Real;
    const bool raw = work.input.kind == Input::Kind::raw;
    const ChipAddress* chips = context.chips + (raw ? size_t{group} * kLinksPerFed * kChipsPerLink : 0);
    const uint32_t* words = work.input.words;
    const Digi* digis = work.digis;
    const auto digisAt = [&](uint32_t i) {
      const uint32_t first = items.first + i;
      const uint32_t filled = items.count - i;
      const auto column = [&](uint16_t Digi::* member) {
        return gather<Real>(
            [&](uint32_t lane) { return static_cast<float>(digis[first + lesser(lane, filled - 1)].*member); });
      };
      return raw ? decodeWords<Real>(words + first, filled, chips)
                 : Digis<Real>{column(&Digi::module), column(&Digi::row), column(&Digi::column), column(&Digi::adc)};
    };
    team.forEachInSteps(
        packsFor<Real>(items.count), [&](uint32_t pack) { return digisAt(pack * kLanes<Real>); },
        [&](uint32_t /*pack*/, const Digis<Real>& decoded) { return calibration.place(decoded); },
        [&](uint32_t /*pack*/, const DigisWithGainIndex<Real>& placed) { return calibration.withCodes(placed); },
        [&](uint32_t pack, const DigisWithGainCodes<Real>& coded) {
          const uint32_t i = pack * kLanes<Real>;
          calibration.calibrate(coded, items.count - i, [&](uint32_t lane, Pixel pixel) { keep(i + lane, pixel); });
          forEachLane<Real>(coded.digis.key < 0.F, items.count - i, [&](uint32_t lane) {
            const uint32_t word = raw ? words[items.first + i + lane] : 0;
            note<Team>(work, raw ? kindOf(word, chips) : WordKind::impossible, group * kLinksPerFed + linkOf(word));
          });
        });
  }

  template <class Team>
  HOST_DEVICE static void clusterGroup(Team& team, Shared& shared, const Context& context, const Work& work,
                                       uint32_t group, Slice items, const PixelGroup& pixels) {
    const uint16_t* modules = context.groupModules.items + context.groupModules.start[group];
    const auto keep = [&](uint32_t i, Pixel pixel) {
      pixels[i] = pixel;
      if (pixel.key != kNone) [[likely]] {
        pixels.mark<Team>(pixel.key);
      } else {
        Team::add(shared.unusable, 1U);
      }
    };
    const auto restart = [&] {
      pixels.clear(team);
      team.once([&] { shared.clusters = shared.unusable = 0; });
    };
    restart();
    readPixels(team, context, work, group, items, keep);
    if (items.count > context.settings.limits.modulePixels) {
      const auto moduleOf = [&](uint32_t i) {
        return modules[pixels[i].key / context.keysPerColumn / context.columnsPerSlot];
      };
      team.forEach(items.count, [&](uint32_t i) {
        if (pixels[i].key != kNone) Team::add(work.moduleInputs[moduleOf(i)], 1U);
      });
      restart();
      team.forEach(items.count, [&](uint32_t i) {
        keep(i, pixels[i].key == kNone || maskedAsNoisy<Team>(context, work, moduleOf(i)) ? Pixel{} : pixels[i]);
      });
    }
    const uint32_t usable = items.count - shared.unusable;
    const uint32_t distinct = pixels.sort(team, usable);
    uint32_t charges = 0;
    pixels.forEachCluster(
        team, distinct, shared.clusters,
        [&](uint32_t slot, const Extent& rows, const Extent& columns, uint32_t charge) {
          const Module& module = context.modules[modules[slot]];
          charges += charge / kChargeUnit;
          if (static_cast<float>(charge) <= context.settings.pixel.minClusterCharge.orLast(module.layer)) return;
          const Coordinate x = locate(rows, module.x, module, context.edges);
          const Coordinate y = locate(columns, module.y, module, context.edges);
          addHit<Team>(context, work, modules[slot], globalPosition(module, x.position, y.position),
                       {x.position, y.position, x.variance, y.variance, charge}, x.size, y.size);
        });
    team.addUp(work.counters->charge, charges);
    team.once([&] {
      Team::add(work.counters->summary.digis, distinct);
      if (usable > distinct) Team::add(work.counters->summary.duplicatePixels, usable - distinct);
    });
  }
};

}  // namespace hairtrigger

#include "kernels/layout.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/ecal/layout.hpp"
#include "kernels/pixel/cluster.hpp"
#include "kernels/tracks/cost.hpp"
#include "kernels/vertices/beam_tracks.hpp"

namespace hairtrigger {
namespace {

template <template <template <class> class> class Columns>
size_t rowBytes() {
  Columns<In> columns{};
  size_t bytes = 0;
  forEachColumn([&](std::string_view, auto* column) { bytes += sizeof(*column); }, columns);
  return bytes;
}

template <template <template <class> class> class Columns>
void putColumns(Columns<View> from, Columns<In>& to, InputStore& store) {
  forEachColumn(
      [&]<class T>(std::string_view, View<T> values, const T*& column) {
        column = values.empty() ? nullptr : static_cast<const T*>(store.put(std::as_bytes(values), true));
      },
      from, to);
}

Verdict pixelVerdict(const Work& work) { return work.subdetectors() == kEcal ? Verdict{} : *work.output.verdict; }

}  // namespace

Layout::Layout(const Context& context, const PixelDetector& detector, bool keepHits)
    : context_(context),
      fragments_(detector),
      hasFeds_(!detector.feds.empty()),
      beamSpot_(detector.beamSpot),
      keepHits_(keepHits) {}

Capacity Layout::capacityFor(const Input& input, float room) const {
  constexpr double kRoomPerHit = 1.5;
  const MemorySettings& memory = context_.settings.memory;
  const Limits& limits = context_.settings.limits;
  const bool fromHits = input.kind == Input::Kind::hits;
  const double size = input.count / (fromHits ? memory.hits / kRoomPerHit : memory.digis);
  // Chance alignments grow with the cube of the hits.
  const double alignments = size * (0.6 + 0.4 * square(size));
  const auto share = [&](double usual, uint32_t most) {
    return static_cast<uint32_t>(std::min<double>(room * usual, most));
  };
  return {.hits = share(1024 + size * memory.hits, limits.hits),
          .triplets = share(4096 + alignments * memory.triplets, limits.triplets),
          .candidates = share(2048 + alignments * memory.candidates, limits.candidates),
          .tracks = share(256 + size * memory.tracks, limits.tracks)};
}

Work Layout::plan(const EventView& event, float room) const {
  const Limits& limits = context_.settings.limits;
  Work work{};
  Input& input = work.input;
  size_t count = event.raw.words.size();
  if (event.raw.fed.empty()) {
    input.kind = event.digis.module.empty() ? Input::Kind::hits : Input::Kind::digis;
    count = (event.digis.module.empty() ? event.hits.module : event.digis.module).size();
  }
  const bool fromHits = input.kind == Input::Kind::hits;
  if (count > (fromHits ? limits.hits : limits.digis)) {
    input = {.kind = Input::Kind::hits, .flags = bit(fromHits ? Flag::tooManyHits : Flag::tooManyDigis)};
  } else {
    input.count = static_cast<uint32_t>(count);
  }
  input.searchedBefore = event.beamFound.has_value();
  input.shift = event.beamFound.value_or(Point{});
  input.distance = radiusOf(input.shift);
  work.capacity = capacityFor(input, room);
  work.keepHits = keepHits_ || event.keepHits;
  work.ecal = ecal::plan(context_, event.ecal.detid.size(), event.ecal.samples.size(), room);
  return work;
}

Work Layout::usualPlan() const {
  Work work{};
  work.input = {.kind = hasFeds_ ? Input::Kind::raw : Input::Kind::digis, .count = context_.settings.memory.digis};
  work.keepHits = keepHits_;
  work.capacity = capacityFor(work.input, 1);
  return work;
}

Work Layout::largestPlan() const {
  const Limits& limits = context_.settings.limits;
  Work work{};
  const size_t hitsAsDigis = limits.hits * rowBytes<HitColumns>() / rowBytes<DigiColumns>() + 1;
  work.input = {.kind = Input::Kind::digis,
                .count = static_cast<uint32_t>(std::max<size_t>(limits.digis, hitsAsDigis))};
  work.capacity = capacityFor(work.input, kAllRoom);
  work.keepHits = true;
  const size_t channels = context_.settings.ecal.maxChannels;
  work.ecal = ecal::plan(context_, channels, channels * ecal::kSamples, kAllRoom);
  return work;
}

size_t Layout::inputBytes(const Work& plan) const {
  constexpr size_t kPadding = 16 * Arena::kAlignment;
  const std::array itemBytes{sizeof(uint32_t), rowBytes<DigiColumns>(), rowBytes<HitColumns>()};
  return plan.input.count * itemBytes.at(static_cast<size_t>(plan.input.kind)) + context_.groupCount * sizeof(Slice) +
         kPadding + ecal::inputBytes(plan.ecal);
}

void Layout::stage(const EventView& event, Work& plan, InputStore& store) const {
  Input& input = plan.input;
  if (input.kind == Input::Kind::raw) {
    input.words = static_cast<const uint32_t*>(store.put(std::as_bytes(event.raw.words), true));
    FedFaults faults;  // after the copy, which has brought the headers into the cache
    const std::vector<Slice> fragments = fragments_.find(event.raw, context_.groupCount, faults);
    input.fragments = static_cast<const Slice*>(store.put(std::as_bytes(std::span(fragments)), false));
    input.flags |= faults.flags;
    input.missingFeds = faults.missing;
    input.staleFeds = faults.stale;
  } else if (input.kind == Input::Kind::digis) {
    putColumns(event.digis, input.digis, store);
  } else if (input.count > 0) {
    putColumns(event.hits, input.hits, store);
  }
  if (plan.ecal.channels > 0) putColumns(event.ecal, plan.ecal.input, store);
}

void Layout::placeArrays(Work& plan, Arena& arena) const {
  const Capacity& capacity = plan.capacity;
  const size_t zeroedFrom = arena.used();
  arena.place(0, plan.zeroed);
  arena.place(1, plan.counters);
  arena.place(context_.groupCount + 1, plan.groupEnd);
  arena.place(context_.moduleCount, plan.moduleInputs);
  arena.place(context_.groupCount * kLinksPerFed / 32 + 1, plan.inactiveLinks);
  arena.place(context_.moduleCount + 2, plan.moduleStart);
  plan.grid.bins = {gridRows(context_.settings.tracks.grid)};
  arena.place(size_t{context_.layerCount} * (plan.grid.bins.layerCells() + 2), plan.grid.cellStart);
  const size_t zeroedBytes = arena.used() - zeroedFrom;
  plan.zeroedBlocks = static_cast<uint32_t>(zeroedBytes / sizeof(Work::Block));
  if (plan.zeroed != nullptr) fence(plan.zeroed, zeroedBytes, zeroedBytes);  // these are cleared as one

  const size_t pixels = plan.input.kind == Input::Kind::hits ? 0 : plan.input.count;
  arena.place(plan.input.kind == Input::Kind::digis ? pixels : 0, plan.digis);
  arena.place(PixelGroup::pixelWords(pixels) + PixelGroup::moduleWords(context_, context_.moduleCount),
              plan.clustering);
  arena.place(context_.moduleCount, plan.crowdedModules);
  arena.place(size_t{2} * capacity.hits, plan.hitSorting);
  arena.place(capacity.hits + kMaxLanes, plan.yByModule);
  Grid& grid = plan.grid;
  arena.place(size_t{2} * capacity.hits + kMaxLanes, grid.points, grid.phi, grid.r, grid.z, grid.size, grid.hit);
  arena.place(capacity.hits, plan.hits, plan.hitDetails, plan.byModule, plan.firstLink, plan.firstTriplet, plan.claims);
  arena.place(size_t{2} * capacity.triplets, plan.links);
  arena.place(capacity.triplets, plan.triplets);
  arena.place((context_.maxHits - 2) * capacity.poolSize(), plan.chains);
  arena.place(capacity.candidates, plan.candidates);
  arena.place(context_.inLineWithMasks != nullptr ? capacity.candidates : 0, plan.doublets);
  arena.place(TracksAlongBeam::kBins + 1, plan.tracksBelow);
  arena.place(size_t{2} * capacity.candidates, plan.contenders);
  arena.place(capacity.tracks + 1, plan.accepted, plan.tracks, plan.trackHitStart, plan.trackVertex);
  arena.place(std::max(scratchBytes(capacity.tracks), 2 * sizeof(BucketSort::Entry) * capacity.hits), plan.scratch);
  ecal::placeArrays(plan.ecal, arena);
}

void Layout::placeOutput(Work& plan, Arena& arena) const {
  Output& output = plan.output;
  arena.place(1, output.verdict);
  if (plan.keepHits) arena.placeColumns(plan.capacity.hits, output.hits);
  arena.placeColumns(plan.capacity.tracks, output.tracks);
  arena.place(size_t{plan.capacity.tracks} * context_.maxHits, output.tracks.hits);
  arena.placeColumns(plan.capacity.tracks, output.vertices);
  ecal::placeOutput(plan.ecal, arena, plan.keepHits);
}

ResultView Layout::resultOf(const Work& work) const {
  const Output& output = work.output;
  const Verdict verdict = pixelVerdict(work);
  EventSummary summary = verdict.summary;
  summary.flags |= ecal::flagsOf(work.ecal);
  ResultView result{summary,
                    viewOf(output.hits, output.hits.module != nullptr ? summary.hits : 0),
                    viewOf(output.tracks, summary.tracks),
                    viewOf(output.vertices, summary.vertices),
                    ecal::resultOf(work.ecal),
                    beamSpot_ + verdict.origin,
                    verdict.calibration};
  const View<uint8_t> counts = result.tracks.hitCount;
  result.tracks.hits = {output.tracks.hits, std::accumulate(counts.begin(), counts.end(), size_t{0})};
  return result;
}

bool Layout::ranOutOfRoom(const Work& work) const {
  return ecal::ranOutOfRoom(context_, work.ecal) || pixelVerdict(work).lackedRoom;
}

std::optional<Point> Layout::beamToSearchFrom(const Work& work) {
  const Verdict verdict = pixelVerdict(work);
  return verdict.searchAgain ? std::optional(verdict.origin) : std::nullopt;
}

}  // namespace hairtrigger

// The chains of the subdetectors, which may run side by side. In each, a stage ends on all of a batch's events before
// the next begins, unless it runs aside.
#pragma once

#include "kernels/ecal/amplitudes.hpp"
#include "kernels/ecal/clean.hpp"
#include "kernels/ecal/clusters.hpp"
#include "kernels/ecal/index.hpp"
#include "kernels/ecal/publish.hpp"
#include "kernels/ecal/times.hpp"
#include "kernels/pixel/cluster.hpp"
#include "kernels/publish.hpp"
#include "kernels/tracks/chains.hpp"
#include "kernels/tracks/fit.hpp"
#include "kernels/tracks/origin.hpp"
#include "kernels/tracks/search.hpp"
#include "kernels/tracks/select.hpp"
#include "kernels/tracks/self_calibration.hpp"
#include "kernels/tracks/two_hits.hpp"
#include "kernels/vertices/find.hpp"

namespace hairtrigger {

template <class... Stages>
struct StageList {
  static constexpr size_t kCount = sizeof...(Stages);
  static constexpr std::array<const char*, kCount> kNames{Stages::kName...};
  static constexpr std::array<bool, kCount> kAside{Stages::kAside...};
  static constexpr size_t kSharedBytes = std::max({sizeof(typename Stages::Shared)...});

  /// For events that hold this set of Subdetectors.
  static bool isNeeded(size_t stage, uint32_t subdetectors, const Context& context) {
    return std::array{((Stages::kServes & subdetectors) != 0 && Stages::isUsed(context))...}.at(stage);
  }

  /// Calls visit(Stage{}, its index) for each in order.
  template <class Visit>
  static void forEach(Visit visit) {
    size_t index = 0;
    (visit(Stages{}, index++), ...);
  }
};

using Stages = StageList<Prepare, Cluster, CountHits, ScanHits, PlaceHits, FindOrigin, Search, Fishbone, Chain,
                         SelfCalibrate, FitChains, SelectLong, RateShort, FindTwoHitTracks, SelectShort, SortHits,
                         Publish, FindVertices, ecal::IndexChannels, ecal::FitAmplitudes, ecal::FindTimes,
                         ecal::CleanHits, ecal::FindSeeds, ecal::MeasureClusters, ecal::Publish>;

}  // namespace hairtrigger

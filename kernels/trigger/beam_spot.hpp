// Fits the beam's position to the tracks and vertices of many events.
#pragma once

#include <map>
#include <vector>

#include "kernels/event.hpp"

namespace hairtrigger::trigger {

struct BeamSpot {
  Point position;  ///< in the detector's frame
  Point error;     ///< statistical, for a beam 15 um wide
  float widthZ = 0;
  uint64_t tracks = 0;  ///< that the fit used
  bool valid = false;   ///< false with too few tracks or vertices; only `tracks` is then set
};

/// Holds integers only, so neither the order of events nor their sharing among threads changes the fit.
/// It takes 128 KiB for each square of 1.25 mm in which events have their origin. Merging takes some 10 us, and a fit
/// 1 ms.
class BeamSpotSums {
 public:
  void add(const ResultView& result);
  void merge(const BeamSpotSums& other);
  [[nodiscard]] BeamSpot fit() const;

  /// The events that were reconstructed from near one point.
  struct Sample {
    std::vector<uint32_t> tracks;  ///< a histogram in phi and tip
    int64_t siblings = 0;          ///< ordered pairs of those tracks on one vertex
    int64_t vertices = 0, sumZ = 0, sumZ2 = 0;
  };

 private:
  using Place = std::array<float, 3>;

  std::map<Place, Sample> samples_;
  std::vector<uint32_t> onVertex_;  ///< of one event
};

}  // namespace hairtrigger::trigger

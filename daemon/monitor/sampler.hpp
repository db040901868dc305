// Picks a few events, and hands copies of their results from the lanes to the monitor's thread.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "config/service.hpp"
#include "monitoring/rate_limit.hpp"
#include "protocol/message.hpp"

namespace hairtrigger::monitor {

/// The columns that the maps and the event display use.
struct Sample {
  Sample(const Envelope& envelope, const ResultView& result);

  template <class T>
  using Vector = std::vector<T>;

  EventId id;
  EventSummary summary;
  ecal::Summary ecal;
  HitColumns<Vector> hits;
  TrackColumns<Vector> tracks;
  VertexColumns<Vector> vertices;
  ecal::HitColumns<Vector> crystals;
  ecal::ClusterColumns<Vector> clusters;
};

/// No lane ever waits: a sample that cannot be handed over at once is dropped.
class Sampler {
 public:
  explicit Sampler(const ServiceSettings& settings);

  bool wantsHits();

  /// Copies the result if it holds hits and a sample is wanted.
  void offer(const Envelope& envelope, const ResultView& result);

  std::vector<Sample> take();

 private:
  static constexpr int kMaxWaiting = 16;

  float share_;
  RateLimit rate_;
  std::atomic<int> wanted_ = 0;
  std::mutex mutex_;
  std::vector<Sample> waiting_;
};

}  // namespace hairtrigger::monitor

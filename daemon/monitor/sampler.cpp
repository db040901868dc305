#include "daemon/monitor/sampler.hpp"

#include <random>
#include <thread>
#include <utility>

#include "daemon/threads.hpp"

namespace hairtrigger::monitor {

Sample::Sample(const Envelope& envelope, const ResultView& result)
    : id(envelope.id), summary(result.summary), ecal(result.ecal.summary) {
  const auto copy = [](auto& to, auto from) { to.assign(from.begin(), from.end()); };
  copy(hits.module, result.hits.module);
  copy(hits.x, result.hits.x);
  copy(hits.y, result.hits.y);
  copy(hits.z, result.hits.z);
  copy(tracks.pt, result.tracks.pt);
  copy(tracks.zip, result.tracks.zip);
  copy(tracks.vertex, result.tracks.vertex);
  copy(tracks.hitCount, result.tracks.hitCount);
  copy(tracks.hits, result.tracks.hits);
  copy(vertices.z, result.vertices.z);
  copy(crystals.detid, result.ecal.hits.detid);
  copy(crystals.flags, result.ecal.hits.flags);
  copy(crystals.energy, result.ecal.hits.energy);
  copy(clusters.et, result.ecal.clusters.et);
  copy(clusters.eta, result.ecal.clusters.eta);
  copy(clusters.phi, result.ecal.clusters.phi);
}

Sampler::Sampler(const ServiceSettings& settings)
    : share_(settings.sampleRate > 0 ? settings.sampleShare : 0),
      rate_(after({}, 1 / std::max(settings.sampleRate, 1e-9F)).time_since_epoch()) {}

bool Sampler::wantsHits() {
  // By chance, since every nth event of a looped recording would be the same few.
  thread_local std::minstd_rand random(std::hash<std::thread::id>()(std::this_thread::get_id()));
  if (!std::bernoulli_distribution(share_)(random) || !rate_.allow()) return false;
  if (wanted_ < kMaxWaiting) ++wanted_;  // an empty event never settles its debt
  return true;
}

void Sampler::offer(const Envelope& envelope, const ResultView& result) {
  if (result.hits.module.empty() && result.ecal.hits.detid.empty()) return;
  int wanted = wanted_.load(std::memory_order_relaxed);
  if (wanted == 0 || !wanted_.compare_exchange_strong(wanted, wanted - 1)) return;
  Sample sample(envelope, result);
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && waiting_.size() < kMaxWaiting) waiting_.push_back(std::move(sample));
}

std::vector<Sample> Sampler::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(waiting_, {});
}

}  // namespace hairtrigger::monitor

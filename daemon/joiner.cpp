#include "daemon/joiner.hpp"

namespace hairtrigger {
namespace {

/// The pixel half gives the envelope, and the ECAL's whatever that leaves out. Data that came on the other detector's
/// link are used too, unless their own link has some.
Job joined(Job pixel, const Job& ecal) {
  Message& message = pixel.message;
  auto& event = std::get<EventView>(message.body);
  const auto& other = std::get<EventView>(ecal.message.body);
  if (!other.ecal.detid.empty()) event.ecal = other.ecal;
  if (event.raw.fed.empty() && event.digis.module.empty() && event.hits.module.empty()) {
    std::tie(event.raw, event.digis, event.hits) = std::tie(other.raw, other.digis, other.hits);
  }
  if (message.envelope.l1Bits.empty()) message.envelope.l1Bits = ecal.message.envelope.l1Bits;
  if (message.envelope.bunchCrossing == 0) message.envelope.bunchCrossing = ecal.message.envelope.bunchCrossing;
  message.buffer.owner = std::make_shared<std::array<Buffer, 2>>(std::array{message.buffer, ecal.message.buffer});
  pixel.arrival = std::max(pixel.arrival, ecal.arrival);
  return pixel;
}

}  // namespace

void Joiner::add(Half half, Job job, size_t bytes) {
  const EventId id = job.message.envelope.id;
  Side& own = sides_.at(static_cast<size_t>(half));
  Side& other = sides_.at(1 - static_cast<size_t>(half));
  Lock lock(mutex_);
  // Emitting and waiting let go of the lock, so each is followed by a new look.
  while (!other.byId.contains(id)) {
    if (own.byId.contains(id)) {
      giveUp(own, id, lock);
    } else if (own.bytes < budget_) {
      own.byId[id] = own.byAge.insert(own.byAge.end(), {std::move(job), bytes, now_});
      own.bytes += bytes + sizeof(Waiting);
      changed_.notify_all();
      return;
    } else if (hurried_) {
      giveUp(own, own.byAge.front().job.message.envelope.id, lock);
    } else {
      const pulse::Rest rest;
      changed_.wait(lock);
    }
  }
  Waiting event = take(other, id);
  event.job = half == Half::pixel ? joined(std::move(job), event.job) : joined(std::move(event.job), job);
  event.bytes += bytes;
  emit(std::move(event), lock);
}

void Joiner::age(Seconds elapsed) {
  Lock lock(mutex_);
  if (emitting_ == 0) now_ += elapsed;
  giveUpOlderThan(now_ - timeout_, lock);
}

void Joiner::hurry() {
  const std::scoped_lock lock(mutex_);
  hurried_ = true;
  changed_.notify_all();
}

void Joiner::flush() {
  Lock lock(mutex_);
  giveUpOlderThan(Seconds::max(), lock);
  changed_.wait(lock, [&] { return emitting_ == 0; });
}

QueueLevel Joiner::level() const {
  const std::scoped_lock lock(mutex_);
  return {sides_[0].byId.size() + sides_[1].byId.size(), sides_[0].bytes + sides_[1].bytes, 2 * budget_};
}

Joiner::Waiting Joiner::take(Side& side, EventId id) {
  const auto place = side.byId.extract(id).mapped();
  Waiting waiting = std::move(*place);
  side.byAge.erase(place);
  side.bytes -= waiting.bytes + sizeof(Waiting);
  changed_.notify_all();
  return waiting;
}

void Joiner::giveUp(Side& side, EventId id, Lock& lock) {
  Waiting alone = take(side, id);
  alone.job.incomplete = true;
  emit(std::move(alone), lock);
}

void Joiner::giveUpOlderThan(Seconds time, Lock& lock) {
  for (Side& side : sides_) {
    while (!side.byAge.empty() && side.byAge.front().since < time) {
      giveUp(side, side.byAge.front().job.message.envelope.id, lock);
    }
  }
}

void Joiner::emit(Waiting event, Lock& lock) {
  ++emitting_;
  lock.unlock();
  emit_(std::move(event.job), event.bytes);
  lock.lock();
  if (--emitting_ == 0) changed_.notify_all();
}

}  // namespace hairtrigger

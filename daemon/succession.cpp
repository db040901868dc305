#include "daemon/succession.hpp"

#include <utility>

namespace hairtrigger {

void Succession::begin(std::shared_ptr<Judge> first) {
  const std::scoped_lock lock(mutex_);
  present_ = std::move(first);
}

void Succession::run() {
  do {
    runPipeline(*present_->setup().engine, *present_);
  } while (takeOver());
}

bool Succession::takeOver() {
  const std::scoped_lock lock(mutex_);
  running_ = next_ != nullptr;
  if (next_ != nullptr) {
    const auto& engine = present_->setup().engine;
    if (next_->setup().engine != engine) redoneBefore_ += engine->health().redone;
    present_ = std::exchange(next_, nullptr);
    events_.pause(false);
  }
  handedOver_.notify_all();
  return running_;
}

void Succession::handOver(std::shared_ptr<Judge> next, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  next_ = std::move(next);
  events_.pause(true);
  handedOver_.wait(lock, stop, [&] { return next_ == nullptr || !running_; });
}

std::shared_ptr<Judge> Succession::present() const {
  const std::scoped_lock lock(mutex_);
  return present_;
}

void Succession::report(Status& status, const SectionBook& sections) const {
  std::unique_lock lock(mutex_);
  const auto judge = present_;
  status.redoneOnCpu = redoneBefore_;
  lock.unlock();
  if (judge == nullptr) return;
  const Setup& setup = judge->setup();
  const EngineHealth health = setup.engine->health();
  status.backend = nameOf(setup.engine->backend());
  status.hardware = setup.engine->description();
  status.gpuBytesUsed = health.memory.used;
  status.gpuBytesTotal = health.memory.total;
  status.redoneOnCpu += health.redone;
  status.detector = setup.detector->pixel.id;
  status.assumedBeamSpot = setup.detector->pixel.beamSpot;
  status.configuration = setup.id();
  status.prescaleColumn = setup.config.menu.columns[setup.config.menu.column];
  status.paths = sections.pathTotals(setup.config.menu);
}

}  // namespace hairtrigger

#include "daemon/intake.hpp"

#include <fmt/format.h>

#include <set>

#include "daemon/link_options.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kLeastHeldBytes = 8192;  // a small message keeps ZeroMQ's whole read buffer alive

}  // namespace

Intake::Intake(const Config& config, SectionBook& sections)
    : settings_(config.service), sections_(sections), events_(settings_.inputQueueMiB * kMebibyte) {
  const LinkOptions options = linkOptions(config, Side::input);
  std::set<std::string> seen;
  const auto connect = [&](const std::vector<std::string>& endpoints, Half half) {
    for (const std::string& endpoint : endpoints) {
      if (!seen.insert(endpoint).second) throw ConfigError(fmt::format("the input {} is listed twice", endpoint));
      links_.emplace_back(endpoint, half, options);
    }
  };
  connect(settings_.inputEndpoints, Half::pixel);
  connect(settings_.ecalEndpoints, Half::ecal);
  if (settings_.ecalEndpoints.empty()) return;
  joiner_.emplace(settings_.inputQueueMiB * kMebibyte, Seconds(settings_.joinSeconds),
                  [this](Job job, size_t bytes) { enqueue(std::move(job), bytes); });
  if (settings_.overload == Overload::shed) joiner_->hurry();  // it never holds its input back
}

void Intake::acceptDetector(const std::string& id) {
  const std::scoped_lock lock(detectorsInUse_);
  std::erase(detectors_, id);
  detectors_.insert(detectors_.begin(), id);
}

void Intake::run(const std::stop_token& stop, const Task& cancel) {
  std::vector<Task> tasks;
  tasks.reserve(links_.size() + 1);
  for (Link& link : links_) {
    tasks.emplace_back([&] {
      const auto handle = [&](Arrival arrival) {
        admit(arrival, link);
        return true;
      };
      link.receiver.run(handle, stop, Seconds(settings_.drainSeconds), [] { pulse::beat("an input link"); });
    });
  }
  if (joiner_) {
    tasks.emplace_back([&] {
      constexpr Seconds kStep{0.02};
      while (sleepUntil(after(Clock::now(), kStep.count()), stop)) joiner_->age(kStep);
      joiner_->hurry();
    });
  }
  runTasks(tasks, cancel);
  if (joiner_) joiner_->flush();
  events_.close();
}

void Intake::admit(Arrival& arrival, const Link& link) {
  const auto now = Clock::now();
  lastInput_.store(now, std::memory_order_relaxed);
  ledger_.countGap(arrival, link.endpoint);
  auto* message = std::get_if<Message>(&arrival.content);
  const size_t bytes = std::max(arrival.bytes, kLeastHeldBytes);
  if (message == nullptr) {
    reject(std::get<Refusal>(arrival.content), std::nullopt, link.endpoint);
  } else if (const auto refusal = check(*message)) {
    reject(*refusal, message->envelope.id, link.endpoint);
  } else if (joiner_) {
    joiner_->add(link.half, {std::move(*message), now}, bytes);
  } else {
    enqueue({std::move(*message), now}, bytes);
  }
}

std::optional<Refusal> Intake::check(const Message& message) const {
  const std::shared_lock lock(detectorsInUse_);
  const auto fitting =
      std::ranges::find_if(detectors_, [&](const auto& id) { return fitsDetector(message.envelope.detector, id); });
  return checkEvent(message, fitting != detectors_.end() ? *fitting : detectors_.front());
}

void Intake::enqueue(Job job, size_t bytes) {
  const bool sheds = settings_.overload == Overload::shed;
  if (sheds && events_.level().full()) {
    reject({Rejection::shed, "the input queue is full"}, job.message.envelope.id, "overload");
    return;
  }
  ledger_.countReceived();
  job.section = sections_.receive(job.message.envelope.id, job.arrival);
  if (sheds) {  // another link may have filled the queue since
    events_.slipIn(std::move(job), bytes);
    events_.wake();
  } else {
    events_.push(std::move(job), bytes);
  }
}

void Intake::reject(const Refusal& refusal, const std::optional<EventId>& id, std::string_view link) {
  ledger_.countReceived();
  ledger_.reject(refusal, link);
  sections_.receive(id, Clock::now())->rejected.add();
}

void Intake::report(Status& status) const {
  for (size_t i = 0; i < status.rejected.size(); ++i)
    status.rejected.at(i) = ledger_.rejected(static_cast<Rejection>(i));
  status.received = ledger_.received();  // after those, so that they never seem to exceed it
  status.missed = ledger_.missed();
  status.inputQueue = events_.level();
  if (joiner_) status.joinQueue = joiner_->level();
  status.lastInputAgeSeconds = silence().count();
}

}  // namespace hairtrigger

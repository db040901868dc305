#include "daemon/outputs.hpp"

#include <fmt/format.h>

#include "daemon/link_options.hpp"
#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kParcelsPerPop = 16;
constexpr std::chrono::seconds kHeldBackNotice{1};
constexpr size_t kSpareBytes = 4096;  // that an encoded message holds beyond its size

}  // namespace

void Outputs::Parcel::count(bool sent) const {
  (sent ? topic->sent : topic->lost).add();
  if (section && topic->name != kResultTopic) section->countDelivery(topic->name, sent);
}

void Outputs::Route::send(Buffer message, std::shared_ptr<Section> section, Clock::time_point arrival) const {
  const Parcel parcel{std::move(message), topic, std::move(section), arrival};
  if (!queue->slipIn(parcel, parcel.message.bytes.size() + kSpareBytes)) parcel.count(false);
}

Outputs::Outputs(const Config& config) {
  const size_t budget = config.service.outputQueueMiB * kMebibyte;
  const LinkOptions options = linkOptions(config, Side::output);
  Outlet& shared = outlets_.try_emplace("", budget).first->second;
  for (const std::string& endpoint : config.service.outputEndpoints) shared.senders.emplace_back(endpoint, options);
  for (const StreamSettings& stream : config.streams) {
    if (std::ranges::count(config.service.outputEndpoints, stream.endpoint) > 0 && !stream.endpoint.ends_with('*')) {
      throw ConfigError(fmt::format("streams.{}.endpoint is also an output.endpoint; leave it out", stream.name));
    }
    const auto [outlet, fresh] = outlets_.try_emplace(stream.endpoint, budget);
    if (fresh) outlet->second.senders.emplace_back(stream.endpoint, options);
    if (stream.endpoint.empty()) continue;
    logInfo(fmt::format("stream {} on {}", stream.name, outlet->second.senders.front().endpoint()));
  }
  results = route(std::string(kResultTopic), "", Delivery::required);
  summaries = route(std::string(kSummaryTopic), "", Delivery::ifSubscribed);
  errors = route(std::string(kErrorTopic), "", Delivery::ifSubscribed);
}

Outputs::Route Outputs::route(const std::string& topic, const std::string& endpoint, Delivery delivery) {
  const std::scoped_lock lock(topicsInUse_);
  const auto [entry, fresh] = topics_.try_emplace(topic);
  if (fresh) entry->second.name = topic;
  entry->second.delivery = delivery;
  return {&entry->second, &outlets_.at(endpoint).queue};
}

std::vector<Outputs::Route> Outputs::routeStreams(const std::vector<StreamSettings>& streams) {
  for (const StreamSettings& stream : streams) {
    if (!outlets_.contains(stream.endpoint)) {
      throw ConfigError(fmt::format("binding streams.{}.endpoint needs a restart", stream.name));
    }
  }
  {
    const std::scoped_lock lock(topicsInUse_);
    for (auto& [name, topic] : topics_) {
      const bool gone = isStream(topic) && std::ranges::count(streams, name, &StreamSettings::name) == 0;
      if (gone && topic.delivery == Delivery::required) topic.delivery = Delivery::ifSubscribed;
    }
  }
  std::vector<Route> routes;
  routes.reserve(streams.size());
  for (const StreamSettings& stream : streams) {
    routes.push_back(route(stream.name, stream.endpoint, stream.required ? Delivery::required : Delivery::bestEffort));
  }
  return routes;
}

bool Outputs::isStream(const Topic& topic) const {
  return &topic != results.topic && &topic != summaries.topic && &topic != errors.topic;
}

void Outputs::wake() {
  for (auto& [endpoint, outlet] : outlets_) outlet.queue.wake();
}

bool Outputs::awaitRoom(std::chrono::milliseconds patience) {
  return std::ranges::all_of(outlets_, [&](auto& entry) { return entry.second.queue.awaitRoom(patience); });
}

void Outputs::run(Monitor& monitor, const std::stop_token& abandon, const Task& cancel) {
  std::vector<Task> tasks;
  for (auto& entry : outlets_) {
    for (Sender& sender : entry.second.senders) {
      tasks.emplace_back([&] { publish(entry.second, sender, monitor, abandon); });
    }
  }
  runTasks(tasks, cancel);
}

void Outputs::publish(Outlet& outlet, Sender& sender, Monitor& monitor, const std::stop_token& abandon) {
  std::vector<Parcel> parcels;
  do {
    parcels.clear();
    outlet.queue.pop(parcels, kParcelsPerPop, true);
    for (Parcel& parcel : parcels) {
      const bool sent = deliver(sender, parcel, abandon);
      parcel.count(sent);
      if (sent && parcel.topic == results.topic) monitor.observeLatency(Clock::now() - parcel.arrival);
      parcel.message = {};
    }
  } while (!parcels.empty());
  const pulse::Rest rest;
  sender.flush(abandon);
}

bool Outputs::deliver(Sender& sender, const Parcel& parcel, const std::stop_token& abandon) {
  const Topic& topic = *parcel.topic;
  bool sent = false;
  bool heldBack = false;
  for (const auto start = Clock::now(); !sent && !abandon.stop_requested();) {
    pulse::beat("an output link");
    const Delivery delivery = topic.delivery;
    if (delivery == Delivery::bestEffort || (delivery == Delivery::ifSubscribed && !sender.isWanted(topic.name))) {
      sent = sender.offer(topic.name, parcel.message);
      if (!sent && delivery == Delivery::bestEffort && lossLog_.allow()) {
        logWarning(
            fmt::format("the best-effort stream {} is losing events ({} so far)", topic.name, topic.lost.value() + 1));
      }
      break;
    }
    sent = sender.trySend(topic.name, parcel.message);
    if (sent || Clock::now() - start < kHeldBackNotice) continue;
    if (!std::exchange(heldBack, true)) ++heldBack_;
    if (heldBackLog_.allow()) {
      logWarning(fmt::format("no consumer is taking {} from {}; the input is held back",
                             &topic == results.topic ? "results" : "the stream " + topic.name, sender.endpoint()));
    }
  }
  if (heldBack) --heldBack_;
  return sent;
}

void Outputs::close() {
  for (auto& [endpoint, outlet] : outlets_) outlet.queue.close();
}

std::vector<std::string> Outputs::endpoints() const {
  std::vector<std::string> bound;
  for (const Sender& sender : outlets_.at("").senders) bound.push_back(sender.endpoint());
  return bound;
}

uint64_t Outputs::unsent(std::string_view topic) const {
  uint64_t messages = 0;
  for (const auto& [endpoint, outlet] : outlets_) {
    for (const Sender& sender : outlet.senders) messages += sender.queued(topic);
  }
  return messages;
}

void Outputs::logLosses() const {
  const std::scoped_lock lock(topicsInUse_);
  for (const auto& [name, topic] : topics_) {
    const uint64_t lost = topic.lost.value() + unsent(name);
    if (isStream(topic) && lost > 0) logWarning(fmt::format("the stream {} has lost {} events", name, lost));
  }
}

void Outputs::report(Status& status) const {
  status.published = results.topic->sent.value();
  status.heldBack = heldBack_ > 0;
  for (const auto& [endpoint, outlet] : outlets_) {
    const QueueLevel level = outlet.queue.level();
    if (level.bytes >= status.outputQueue.bytes) status.outputQueue = level;
  }
  const std::scoped_lock lock(topicsInUse_);
  for (const auto& [name, topic] : topics_) {
    if (!isStream(topic)) continue;
    status.streams.push_back({name, topic.delivery == Delivery::required, topic.sent.value(), topic.lost.value()});
  }
}

}  // namespace hairtrigger

#include "daemon/error_store.hpp"

#include <fmt/format.h>

#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kLeastInARun = size_t{32} << 20;  // about a hundred events at pile-up 50
constexpr size_t kRunShares = 32;

}  // namespace

ErrorStore::ErrorStore(std::filesystem::path folder, size_t capacity)
    : mostInARun_(std::max(kLeastInARun, capacity / kRunShares)),
      store_(std::move(folder), capacity, Store::WhenFull::refuse) {}

void ErrorStore::offer(uint32_t fault, const Envelope& envelope, const Buffer& message) {
  const std::string ofFault = fmt::format("-flags{:x}-", fault), tag = fmt::format("{}run{}", ofFault, envelope.id.run);
  const std::scoped_lock lock(mutex_);
  offered_.add();
  size_t used = message.bytes.size(), byFault = 0, inRun = 0;
  for (const auto& [other, bytes] : store_.bytesByTag()) {
    used += bytes;
    if (other.starts_with(ofFault)) byFault += bytes;
    if (other == tag) inRun = bytes;
  }
  // A fault holds at most half as much as it leaves free, as a port does of a switch's shared buffer (Choudhury and
  // Hahne's dynamic threshold), so that any number of them leave room for one more.
  const bool outgrowsTheRoom = byFault > 0 && used + 2 * (byFault + message.bytes.size()) > store_.capacity();
  if (outgrowsTheRoom || inRun >= mostInARun_) {
    repeats_.add();
    if (log_.allow()) {
      logWarning(fmt::format("events flagged {} have had their share of the error store; more are only counted",
                             statusText(fault)));
    }
  } else if (!store_.keep(kErrorTopic, message, envelope.detector, tag)) {
    failures_.add();
  }
}

void ErrorStore::report(Status& status) const {
  status.errorEventsRepeated = repeats_.value();
  status.errorEventsNotStored = status.errorEventsRepeated + failures_.value();
  status.errorEvents = offered_.value();
}

}  // namespace hairtrigger

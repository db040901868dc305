#include "daemon/ledger.hpp"

#include <fmt/format.h>

#include "monitoring/log.hpp"

namespace hairtrigger {

Message* Ledger::receive(Arrival& arrival, std::string_view link) {
  countReceived();
  countGap(arrival, link);
  if (const auto* refusal = std::get_if<Refusal>(&arrival.content)) reject(*refusal, link);
  return std::get_if<Message>(&arrival.content);
}

void Ledger::countGap(const Arrival& arrival, std::string_view link) {
  if (arrival.missedBefore == 0) return;
  missed_.add(arrival.missedBefore);
  if (gapLog_.allow()) logWarning(fmt::format("{}: a gap of {} in the sequence numbers", link, arrival.missedBefore));
}

void Ledger::reject(const Refusal& refusal, std::string_view link) {
  const auto index = static_cast<size_t>(refusal.reason);
  rejected_.at(index).add();
  if (rejectionLog_.at(index).allow()) {
    logWarning(
        fmt::format("{}: a message is rejected as {} ({} so far)", link, refusal.text(), rejected_.at(index).value()));
  }
}

uint64_t Ledger::rejected() const {
  uint64_t total = 0;
  for (const Counter& counter : rejected_) total += counter.value();
  return total;
}

std::string Ledger::faults() const {
  std::string reasons;
  for (size_t i = 0; i < rejected_.size(); ++i) {
    if (const uint64_t count = rejected_.at(i).value(); count > 0) {
      reasons += fmt::format("{}{}={}", reasons.empty() ? " (" : " ", kRejectionNames.at(i), count);
    }
  }
  return fmt::format("rejected={}{}{} missed={}", rejected(), reasons, reasons.empty() ? "" : ")", missed());
}

}  // namespace hairtrigger

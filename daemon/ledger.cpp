#include "daemon/ledger.hpp"

#include <fmt/format.h>

namespace hairtrigger {

Message* Ledger::receive(Arrival& arrival, std::string_view link) {
  received_.add();
  if (arrival.missedBefore > 0) {
    missed_.add(arrival.missedBefore);
    if (gapLog_.allow()) logWarning(fmt::format("{}: a gap of {} in the sequence numbers", link, arrival.missedBefore));
  }
  if (const auto* reason = std::get_if<Rejection>(&arrival.content)) reject(*reason, link);
  return std::get_if<Message>(&arrival.content);
}

void Ledger::reject(Rejection reason, std::string_view link, std::string_view detail) {
  const auto index = static_cast<size_t>(reason);
  rejected_.at(index).add();
  if (rejectionLog_.at(index).allow()) {
    logWarning(fmt::format("{}: a message is rejected as {}{} ({} so far)", link, nameOf(reason), detail,
                           rejected_.at(index).value()));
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

std::string Ledger::metrics(uint64_t published) const {
  const auto heading = [](std::string_view name, std::string_view help) {
    return fmt::format("# HELP hairtrigger_{0}_total {1}\n# TYPE hairtrigger_{0}_total counter\n", name, help);
  };
  const auto counter = [&](std::string_view name, std::string_view help, uint64_t value) {
    return heading(name, help) + fmt::format("hairtrigger_{}_total {}\n", name, value);
  };
  std::string text = counter("events_received", "Messages that arrived.", received()) +
                     counter("events_published", "Results handed to an output socket.", published) +
                     counter("events_missed", "Gaps in the inputs' sequence numbers.", missed()) +
                     heading("events_rejected", "Messages that were refused.");
  for (size_t i = 0; i < rejected_.size(); ++i) {
    text += fmt::format("hairtrigger_events_rejected_total{{reason=\"{}\"}} {}\n", kRejectionNames.at(i),
                        rejected_.at(i).value());
  }
  return text;
}

}  // namespace hairtrigger

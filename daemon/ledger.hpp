// The count of what became of each message that arrived.
#pragma once

#include "monitoring/counter.hpp"
#include "monitoring/rate_limit.hpp"
#include "protocol/receiver.hpp"

namespace hairtrigger {

/// Any thread may call. Faults are counted exactly, and logged at a limited rate.
class Ledger {
 public:
  /// Counts an arrival and any gap before it. Returns its message, unless that is rejected.
  Message* receive(Arrival& arrival, std::string_view link);

  void countReceived() { received_.add(); }
  void countGap(const Arrival& arrival, std::string_view link);
  void reject(const Refusal& refusal, std::string_view link);

  [[nodiscard]] uint64_t received() const { return received_.value(); }
  [[nodiscard]] uint64_t rejected() const;
  [[nodiscard]] uint64_t rejected(Rejection reason) const { return rejected_.at(static_cast<size_t>(reason)).value(); }
  [[nodiscard]] uint64_t missed() const { return missed_.value(); }

  /// "rejected=3 (malformed=2 too_large=1) missed=0"
  [[nodiscard]] std::string faults() const;

 private:
  Counter received_, missed_;
  std::array<Counter, kRejectionNames.size()> rejected_;
  std::array<RateLimit, kRejectionNames.size()> rejectionLog_;
  RateLimit gapLog_;
};

}  // namespace hairtrigger

// Sums of floats that do not depend on the order of their terms, because they run in fixed point.
#pragma once

#include "kernels/core/math.hpp"

namespace hairtrigger {

/// Belongs in a stage's Shared.
struct TeamSums {
  static constexpr uint32_t kMostItems = 1023;

  /// A term must lie within 1 of 0.
  HOST_DEVICE static uint32_t fixed(float term) { return static_cast<uint32_t>(to_int(term * kUnit)); }
  HOST_DEVICE static float value(uint32_t sum) { return to_float(static_cast<int32_t>(sum)) / kUnit; }

  /// Adds up the arrays termsOf(i). Every member gets the totals.
  template <class Team, class TermsOf>
  HOST_DEVICE auto operator()(Team& team, uint32_t count, TermsOf termsOf) {
    decltype(termsOf(0U)) sums;
    constexpr uint32_t kTerms = sums.size();
    static_assert(kTerms <= kMostTerms);
    team.once([&] { totals = {}; });
    std::array<uint32_t, kTerms> own{};
    team.forEach(count, [&](uint32_t i) {
      const auto terms = termsOf(i);
      UNROLL_ALL for (uint32_t k = 0; k < kTerms; ++k) own[k] += fixed(terms[k]);
    });
    UNROLL_ALL for (uint32_t k = 0; k < kTerms; ++k) team.addUp(totals[k], own[k]);
    team.wait();
    UNROLL_ALL for (uint32_t k = 0; k < kTerms; ++k) sums[k] = value(totals[k]);
    team.wait();
    return sums;
  }

  static constexpr float kUnit = 1 << 21;
  static constexpr uint32_t kMostTerms = 48;

  std::array<uint32_t, kMostTerms> totals;
};

}  // namespace hairtrigger

// Weighted linear least squares in a few parameters, by a team, with a result that does not depend on the order of the
// equations.
#pragma once

#include "kernels/core/sums.hpp"

namespace hairtrigger {

/// residual = the sum of derivative x parameter. The derivatives and the weight are at most 1.
template <uint32_t N>
struct Equation {
  std::array<float, N> derivatives;
  float residual, weight;  ///< the residual in cm
};

template <uint32_t N>
struct Solution {
  std::array<float, N> parameters;
  float chi2;  ///< of the parameters against 0; from the scatter of the residuals, so it does not rely on the weights

  [[nodiscard]] HOST_DEVICE bool isSignificant(float sigmas) const { return chi2 > square(sqrt(float{N}) + sigmas); }
};

/// Gaussian elimination on the upper triangle of a positive definite matrix, whose last column is the right side.
template <size_t N>
HOST_DEVICE std::array<float, N> solved(std::array<std::array<float, N + 1>, N> rows) {
  UNROLL_ALL for (uint32_t pivot = 0; pivot < N; ++pivot) {
    UNROLL_ALL for (uint32_t i = pivot + 1; i < N; ++i) {
      const float factor = rows[pivot][i] / rows[pivot][pivot];
      UNROLL_ALL for (uint32_t j = i; j <= N; ++j) rows[i][j] -= factor * rows[pivot][j];
    }
  }
  std::array<float, N> unknowns{};
  UNROLL_ALL for (uint32_t done = 0; done < N; ++done) {
    const uint32_t i = N - 1 - done;
    UNROLL_ALL for (uint32_t j = i + 1; j < N; ++j) rows[i][N] -= rows[i][j] * unknowns[j];
    unknowns[i] = rows[i][N] / rows[i][i];
  }
  return unknowns;
}

/// For the Equation<N> equationOf(i) of each i below `count`. A parameter that they do not fix comes out as 0.
template <uint32_t N, class Team, class EquationOf>
HOST_DEVICE Solution<N> leastSquares(Team& team, TeamSums& sums, uint32_t count, EquationOf equationOf) {
  constexpr float kUnit = 0.125F;  // cm, the most of a weighted residual
  constexpr float kScatterScale = 64;
  constexpr float kRidge = 0.03F;  // added to the diagonal (Tikhonov)
  constexpr uint32_t kScatter = N * (N + 3) / 2;
  const auto totals = sums(team, count, [&](uint32_t item) {
    const auto [derivatives, residual, weight] = equationOf(item);
    const float pull = clamped(weight * residual / kUnit, -1.F, 1.F);
    std::array<float, kScatter + 1> terms{};
    float length2 = 0;
    uint32_t next = 0;
    UNROLL_ALL for (uint32_t i = 0; i < N; ++i) {
      UNROLL_ALL for (uint32_t j = i; j < N; ++j) terms[next++] = weight * derivatives[i] * derivatives[j];
      terms[next++] = pull * derivatives[i];
      length2 += square(derivatives[i]);
    }
    terms[kScatter] = lesser(kScatterScale * square(pull) * length2, 1.F);
    return terms;
  });
  std::array<std::array<float, N + 1>, N> normal{};
  float trace = 0;
  uint32_t next = 0;
  UNROLL_ALL for (uint32_t i = 0; i < N; ++i) {
    UNROLL_ALL for (uint32_t j = i; j <= N; ++j) normal[i][j] = totals[next++];
    trace += normal[i][i];
    normal[i][i] += kRidge;
  }
  Solution<N> solution{solved(normal), 0};
  const float perVariance = kScatterScale * trace / greater(totals[kScatter], 1 / TeamSums::kUnit);
  UNROLL_ALL for (uint32_t i = 0; i < N; ++i) {
    solution.chi2 += perVariance * solution.parameters[i] * normal[i][N];
    solution.parameters[i] *= kUnit;
  }
  return solution;
}

}  // namespace hairtrigger

#pragma once

#include <span>

#include "linalg/blas.hpp"

namespace ulmus {

// minimise  a'G a / 2 - q'a + penalty |a|_1,   which is the lasso for G = B'B and q = B'x.
struct LassoProblem {
  MatrixView<const double> gram;
  std::span<const double> correlation;
  double penalty = 0;
  // This many leading coefficients may not be negative.
  Index n_positive = 0;
};

// Solves it exactly by an active-set method, starting from `coefficients`, which must be zero or
// the solution on some of the atoms. False if it reached its step limit.
//
// With c = q - G a, the solution has c = penalty sign(a) where a is not 0, and |c| <= penalty
// elsewhere. Each step raises the coefficient of an atom that breaks the second condition while
// keeping the first, and drops any coefficient that reaches 0 on the way (Goldfarb and Idnani's
// dual method). An atom that depends on the active ones replaces one of them, so duplicates and
// more atoms than dimensions need no special case. A step costs O(active^2).
bool solve_lasso(const LassoProblem& problem, std::span<double> coefficients);

}  // namespace ulmus

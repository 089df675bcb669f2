#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "linalg/small_systems.hpp"

namespace ulmus {

// minimise  a'G a / 2 - q'a + penalty |a|_1,   which is the lasso for G = B'B and q = B'x.
//
// With c = q - G a, the solution has c = penalty sign(a) where a is not 0, and |c| <= penalty
// elsewhere. Each step raises the coefficient of an atom that breaks the second condition while
// keeping the first, and drops any coefficient that reaches 0 on the way (Goldfarb and Idnani's
// dual method). An atom that depends on the active ones replaces one of them, so duplicates and
// more atoms than dimensions need no special case. A step costs O(active^2).
class Lasso {
 public:
  // The coefficients of the atoms below `n_positive` may not be negative.
  Lasso(double penalty, Index n_positive) : penalty_(penalty), n_positive_(n_positive) {}

  double penalty() const { return penalty_; }
  // The active atoms, in no order, and their coefficients.
  std::span<const std::int32_t> atoms() const { return atoms_; }
  std::span<const double> coefficients() const { return coefficients_; }

  // Takes steps until none of the `joining` atoms breaks its condition; false at the step limit.
  // Row i of `gram` has joining[i]'s products with `joining`, then with atoms(). An earlier atom
  // that drops out is forgotten, so it may have to join again.
  bool improve(std::span<const std::int32_t> joining, In<double> gram, std::span<const double> q);

 private:
  void enter(std::int32_t atom, Index slot, std::span<const double> products, double c);
  void remove(Index position);

  double penalty_;
  Index n_positive_;
  std::vector<std::int32_t> atoms_;
  std::vector<double> coefficients_;
  std::vector<double> signs_;
  std::vector<Index> slots_;  // Each active atom's column in improve()'s `gram`.
  GramInverse inverse_;
};

// The lasso over all atoms of a Gram matrix. False if it reached its step limit.
bool solve_lasso(Lasso lasso, In<double> gram, std::span<const double> q,
                 std::span<double> coefficients);

}  // namespace ulmus

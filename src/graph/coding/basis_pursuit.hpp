#pragma once

#include <span>
#include <vector>

#include "linalg/blas.hpp"

namespace ulmus {

// Eq. 24 of the L1-graph paper. With the n rows of A (n x d) and the identity as atoms,
//
//   minimise  |a|_1 + |e|_1   subject to  x = A'a + e,   and a >= 0 if `positive`.
//
// Splitting each coefficient into its positive and negative part makes this a linear programme,
// which Mehrotra's predictor-corrector method solves in 10 to 25 steps. A step forms and factors
// a matrix of side min(n, d), so with many features it works on a few atoms, and adds more until
// the dual solution is feasible for all. Where the optimum is not unique, as with duplicate rows,
// the result lies in the middle of the optimal set. False if the duality gap stayed above 1e-7.
bool basis_pursuit(In<double> atoms, std::span<const double> target, bool positive,
                   std::vector<double>& coefficients);

}  // namespace ulmus

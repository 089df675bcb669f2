// Sparse matrices against dense blocks of columns.
#pragma once

#include "linalg/blas.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// out = rows `first` onwards of a b, as many as `out` holds.
void multiply_sparse(const SparseMatrix& a, In<double> b, Out<double> out, Index first = 0);

struct IterativeSolution {
  Matrix<double> x;
  bool converged = false;
};

// Solves (diag(diagonal) - a) X = B by conjugate gradients with Jacobi's preconditioner. The matrix
// must be symmetric positive definite. All columns share each sparse product, and each stops at a
// residual of `tolerance` times its right-hand side.
IterativeSolution conjugate_gradients(const Context& context, std::span<const double> diagonal,
                                      const SparseMatrix& a, const Matrix<double>& b,
                                      double tolerance, Index max_iterations);

}  // namespace ulmus

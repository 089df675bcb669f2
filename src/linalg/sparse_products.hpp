// Sparse matrices against dense blocks of columns.
#pragma once

#include "linalg/blas.hpp"
#include "ulmus/context.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// out = a b.
void multiply_sparse(const SparseMatrix& a, In<double> b, Out<double> out);

// x[k+1] = w[k] (diag(row_factors) a x[k] + b) + (1 - w[k]) x[k-1], with x[-1] = 0.
struct Recurrence {
  const SparseMatrix& a;
  std::vector<double> w{};
  std::span<const double> row_factors{};  // Empty stands for ones.
  MatrixView<const double> b{};           // Empty stands for zeros.
};

// The last x, from x[0] = `start`, whose missing rows are zeros. A large problem runs in float32
// unless `precision` forbids it.
Matrix<double> iterate(const Context& context, const Recurrence& recurrence, In<double> start,
                       Precision precision);

}  // namespace ulmus

// Sparse matrices against dense blocks of columns.
#pragma once

#include <span>
#include <variant>

#include "linalg/blas.hpp"
#include "linalg/relaxation.hpp"
#include "ulmus/context.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// out += a b.
void add_sparse_product(const SparseMatrix& a, In<double> b, Out<double> out);

// Whether products with so many columns are slow enough to be worth a looser tolerance.
bool is_large_product(const SparseMatrix& a, Index n_columns);

// A = diag(row_factors) a diag(column_factors), where empty column factors stand for ones. A large
// one is held in float32 unless `precision` forbids it. `a` must outlive it.
class SparseOperator {
 public:
  SparseOperator(const SparseMatrix& a, std::span<const double> row_factors,
                 std::span<const double> column_factors, Precision precision);

  // The last x of the recurrence that the steps define, with zeros before the first.
  Matrix<double> iterate(const Context& context, std::span<const Step> steps, In<double> b) const;

 private:
  const SparseMatrix& a_;
  std::variant<Matrix<float>, Matrix<double>> values_;
};

}  // namespace ulmus

// Dense factorisations.
#pragma once

#include <optional>
#include <vector>

#include "linalg/blas.hpp"

namespace ulmus {

struct Eigenpairs {
  std::vector<double> values;  // The largest comes first.
  Matrix<double> vectors;      // One in each row.
};

// A + ridge I = L L'.
class Cholesky {
 public:
  // Reads the lower triangle. Empty if the sum is not positive definite.
  static std::optional<Cholesky> factor(Matrix<double> symmetric, double ridge = 0);

  // Replaces b, n x m, by (L L')^-1 b.
  void solve(Out<double> b) const;
  void solve(std::span<double> b) const;
  // r' (L L')^-1 r for each row r.
  std::vector<double> inverse_forms(Matrix<double> rows) const;
  // The diagonal of (L L')^-1.
  std::vector<double> inverse_diagonal() const;
  // (L L')^-1, in both triangles.
  Matrix<double> inverse() const;
  double log_determinant() const;
  // Divides the rows by the factor of their Gram matrix, which leaves them orthonormal up to an
  // error that grows with its condition. False, with no change, if they are nearly dependent.
  static bool orthonormalize(Matrix<double>& rows);
  // The smallest eigenvalue of L L', estimated from above by inverse iteration.
  double smallest_eigenvalue() const;
  // The `count` largest solutions of B v = value L L' v, from B's lower triangle. v' L L' v is 1.
  Eigenpairs largest_eigenpairs(Matrix<double> b, Index count) const;

 private:
  explicit Cholesky(Matrix<double> lower) : lower_(std::move(lower)) {}
  Matrix<double> lower_;
};

// A Cholesky factor in float32, which is enough for a preconditioner. To cover the rounding, the
// ridge may be raised up to tenfold; the factor is empty if that would not do.
class FloatCholesky {
 public:
  static std::optional<FloatCholesky> factor(In<double> symmetric, double ridge);
  // (L L')^-1 r for each of a few rows r.
  Matrix<double> solve_rows(In<double> rows) const;

 private:
  FloatCholesky(Matrix<float> lower, double unit) : lower_(std::move(lower)), unit_(unit) {}
  Matrix<float> lower_;
  double unit_;  // The matrix was divided by this, to keep it within float32's range.
};

// The `count` largest eigenpairs of a symmetric matrix, from its lower triangle.
Eigenpairs largest_eigenpairs(Matrix<double> symmetric, Index count);

// Replaces the rows by an orthonormal basis that spans them. Needs rows <= cols.
void orthonormalize_rows(Matrix<double>& matrix);

// a^+ b, by the singular values of a; those below `cutoff` times the largest count as zero.
Matrix<double> minimum_norm_solution(In<double> a, In<double> b, double cutoff);

// A^+ B for A and B that arrive in tiles of rows. Once there are more rows than columns it keeps
// only R of [A B] = Q R: that has A's singular values, and unlike A'A does not square their range.
class LeastSquares {
 public:
  LeastSquares(Index n_rows, Index n_unknowns, Index n_targets);
  // Takes rows of [A B].
  void add(In<double> tile);
  Matrix<double> solve() const;

 private:
  Index n_rows_;
  Index n_unknowns_;
  Index added_ = 0;
  Matrix<double> columns_;  // The transpose of [A B], or of R.
};

}  // namespace ulmus

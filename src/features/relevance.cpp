#include "features/relevance.hpp"

#include <map>
#include <vector>

#include "core/arrays.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {
namespace {

// The sum of squares that a regression on the other features leaves in these: the trace of the
// inverse of their block of the `precision` matrix.
double residual_scatter(const Matrix<double>& precision, const std::vector<Index>& features) {
  const Matrix<double> rows = take(precision, features);
  const auto factor = Cholesky::factor(take(transposed<double>(rows.view()), features));
  return factor ? sum(factor->inverse_diagonal()) : 0;
}

}  // namespace

void weigh_by_relevance(Matrix<double>& rows, std::span<const Index> column_of) {
  const Index n = rows.rows();
  const Index d = rows.cols();
  if (n <= 2 * d) return;
  Matrix<double> scatter(d, d);
  syrk<double>(rows, Op::transpose, scatter);
  const auto factor = Cholesky::factor(scatter, 1e-6 * std::ranges::max(scatter.flat()));
  if (!factor) return;
  const Matrix<double> precision = factor->inverse();

  std::map<Index, std::vector<Index>> features_of;
  for (Index j = 0; j < d; ++j) {
    if (scatter(j, j) > 0) features_of[column_of[j]].push_back(j);
  }
  std::vector<double> relevance(d);
  double before = 0;
  double after = 0;
  for (const auto& [column, features] : features_of) {
    double column_scatter = 0;
    for (const Index j : features) column_scatter += scatter(j, j);
    const double unexplained = ratio(n - 1, n - 1 - d + std::ssize(features)) *
                               residual_scatter(precision, features) / column_scatter;
    for (const Index j : features) relevance[j] = std::max(1 - unexplained, 0.01);
    before += column_scatter;
    after += column_scatter * relevance[features[0]];
  }
  for (Index j = 0; j < d; ++j) {
    const double weight = std::sqrt(relevance[j] * before / after);
    for (Index i = 0; i < n; ++i) rows(i, j) *= weight;
  }
}

}  // namespace ulmus

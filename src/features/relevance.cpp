#include "features/relevance.hpp"

#include "core/arrays.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {

void weigh_by_relevance(Matrix<double>& rows, const std::vector<bool>& exempt) {
  const Index n = rows.rows();
  const Index d = rows.cols();
  if (n <= 2 * d) return;
  Matrix<double> scatter(d, d);
  syrk<double>(rows, Op::transpose, scatter);
  const auto factor = Cholesky::factor(scatter, 1e-6 * std::ranges::max(scatter.flat()));
  if (!factor) return;

  // Column j's residual sum of squares on the others is 1 / (scatter^-1)_jj.
  const std::vector<double> inverse = factor->inverse_diagonal();
  std::vector<std::pair<Index, double>> relevance;
  double total = 0;
  for (Index j = 0; j < d; ++j) {
    if (exempt[j] || scatter(j, j) == 0) continue;
    const double unexplained = ratio(n - 1, n - d) / (inverse[j] * scatter(j, j));
    total += relevance.emplace_back(j, std::max(1 - unexplained, 0.01)).second;
  }
  for (const auto& [j, share] : relevance) {
    const double weight = std::sqrt(share * static_cast<double>(relevance.size()) / total);
    for (Index i = 0; i < n; ++i) rows(i, j) *= weight;
  }
}

}  // namespace ulmus

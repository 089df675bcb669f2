#include "core/arrays.hpp"
#include "learners/learners.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

// X B, where (X'WX + ridge I) B = X'WT over the labelled rows.
Matrix<double> linear_scores(const Job& /*job*/, const Problem& problem, double ridge_share) {
  const MatrixView<const double> points = problem.rows.points;
  double mean_square = 0;
  for (Index i = 0; i < points.rows(); ++i)
    mean_square += squared_norm<double>(points.row(i)) / static_cast<double>(points.rows());
  const LabeledShares labeled = labeled_shares(problem.targets);
  const Matrix<double> x =
      materialize<double>(SelectedRows(MatrixRows<double>(points), labeled.rows));
  Matrix<double> wx = x;
  for (Index i = 0; i < x.rows(); ++i) scale_by(labeled.weights[i], wx.row(i));
  const Matrix<double> slopes =
      solve_with_ridge(product<double>(wx, Op::transpose, x, Op::plain),
                       mean_square > 0 ? ridge_share * mean_square : 1,
                       product<double>(wx, Op::transpose, labeled.targets, Op::plain));
  return standardized(product<double>(points, Op::plain, slopes, Op::plain), problem.targets);
}

}  // namespace ulmus

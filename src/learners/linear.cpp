#include <memory>

#include "core/arrays.hpp"
#include "learners/classifiers.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

class LinearLearner final : public Learner {
 public:
  LinearLearner(const Matrix<double>& points, double ridge_share) : points_(points) {
    const double mean_square =
        squared_norm<double>(points.flat()) / static_cast<double>(points.rows());
    if (mean_square > 0) ridge_ = ridge_share * mean_square;
  }

  // X B, where (X'WX + ridge I) B = X'WT over the labelled rows.
  Matrix<double> scores(const Job& /*job*/, const Targets& targets,
                        const ScoreList& /*earlier*/) const override {
    const SoftLabelProblem problem = soft_label_problem(targets);
    const Matrix<double> x = take(points_, problem.rows);
    Matrix<double> wx = x;
    for (Index i = 0; i < x.rows(); ++i) scale_by(problem.weights[i], wx.row(i));
    const Matrix<double> slopes =
        solve_with_ridge(product<double>(wx, Op::transpose, x, Op::plain), ridge_,
                         product<double>(wx, Op::transpose, problem.targets, Op::plain));
    return standardized(product<double>(points_, Op::plain, slopes, Op::plain), targets);
  }

 private:
  const Matrix<double>& points_;
  double ridge_ = 1;
};

}  // namespace

std::unique_ptr<Learner> linear_learner(const Matrix<double>& points, double ridge_share) {
  return std::make_unique<LinearLearner>(points, ridge_share);
}

}  // namespace ulmus

#include <cmath>
#include <vector>

#include "core/arrays.hpp"
#include "learners/learners.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// Gaussian classes with one covariance, for n x d rows X that belong to the classes by P.
struct GaussianClasses {
  Matrix<double> means;       // M = X'P diag(P'1)^-1, d x classes.
  Matrix<double> covariance;  // The lower triangle of S = (X'X - X'P M') / n.
  // trace(S) / d, and a little more to keep it above 0.
  double mean_variance;
};

GaussianClasses fit_gaussians(MatrixView<const double> x, const Matrix<double>& memberships) {
  const auto n = static_cast<double>(x.rows());
  const std::vector<double> shares = mean_row(MatrixRows<double>(memberships));
  const Matrix<double> sums = product<double>(x, Op::transpose, memberships, Op::plain);
  Matrix<double> means = sums;
  for (Index j = 0; j < means.rows(); ++j) {
    for (Index k = 0; k < means.cols(); ++k) means(j, k) /= n * shares[k] + 1e-12;
  }
  Matrix<double> covariance(x.cols(), x.cols());
  syrk<double>(x, Op::transpose, covariance);
  double trace = 1e-9 * std::ranges::max(covariance.flat()) / n + 1e-200;
  const Matrix<double> between = product<double>(sums, Op::plain, means, Op::transpose);
  axpy<double>(-1, between.flat(), covariance.flat());
  scale_by(1 / n, covariance.flat());
  for (Index j = 0; j < x.cols(); ++j) trace += covariance(j, j);
  return {std::move(means), std::move(covariance), trace / static_cast<double>(x.cols())};
}

// The log of each class's posterior under equal priors. With the shrunk covariance
// C = (1 - shrinkage) S + shrinkage (trace(S) / d) I, class k's logit is (x - m_k / 2)' C^-1 m_k.
Matrix<double> log_posteriors(MatrixView<const double> x, GaussianClasses classes,
                              const DiscriminantOptions& options) {
  scale_by(1 - options.shrinkage, classes.covariance.flat());
  const Matrix<double> slopes = solve_with_ridge(
      std::move(classes.covariance), options.shrinkage * classes.mean_variance, classes.means);
  std::vector<double> offsets(slopes.cols());
  for (Index j = 0; j < slopes.rows(); ++j) {
    for (Index k = 0; k < slopes.cols(); ++k) offsets[k] += classes.means(j, k) * slopes(j, k) / 2;
  }
  Matrix<double> scores = product<double>(x, Op::plain, slopes, Op::plain);
  const double floor = std::exp(options.min_log_probability);
  parallel_chunks(scores.rows(), 8192 / scores.cols() + 1, [&](Index first, Index count) {
    const MatrixView<double> part = scores.view().row_range(first, count);
    for (Index i = 0; i < count; ++i) axpy<double>(-1, offsets, part.row(i));
    softmax_rows(1, part);
    for (double& score : std::span(part.data(), count * part.cols()))
      score = score > floor ? std::log(score) : options.min_log_probability;
  });
  return scores;
}

// The correlation of two centred matrices, or 0 if it is negative.
double positive_correlation(std::span<const double> a, std::span<const double> b) {
  const auto overlap = dot<double>(a, b);
  return overlap > 0 ? overlap / std::sqrt(squared_norm<double>(a) * squared_norm<double>(b)) : 0;
}

}  // namespace

Matrix<double> discriminant_scores(const Job& /*job*/, const Problem& problem,
                                   const DiscriminantOptions& options) {
  const auto& [rows, targets, teacher, fold] = problem;
  const auto points = rows.points.col_range(0, std::min(rows.points.cols(), options.max_columns));
  Matrix<double> memberships = converted<double>(teacher);
  softmax_rows(options.teacher_inverse_temperature, memberships);
  const std::vector<Index> labeled = labeled_rows(targets);
  put_rows(one_hot(targets.classes(), labeled), labeled, memberships);

  Matrix<double> scores =
      standardized(log_posteriors(points, fit_gaussians(points, memberships), options), targets);
  // Classes that no plane separates give scores unlike the teacher's, which should count for
  // little.
  scale_by(positive_correlation(scores.flat(), {teacher.data(), scores.flat().size()}),
           scores.flat());
  return scores;
}

}  // namespace ulmus

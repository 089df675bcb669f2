#include "learners/soft_labels.hpp"

#include <cmath>
#include <optional>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {

std::vector<double> class_shares(const ClassTargets& classes) {
  std::vector<double> shares(classes.soft.cols());
  const double total = sum(classes.soft.flat());
  for (Index row = 0; row < classes.soft.rows(); ++row) {
    if (classes.indices[row] != unlabeled) axpy<double>(1 / total, classes.soft.row(row), shares);
  }
  return shares;
}

SoftLabelProblem soft_label_problem(const Targets& targets) {
  SoftLabelProblem problem{.rows = labeled_rows(targets)};
  problem.targets = take(targets.classes().soft, problem.rows);
  const std::vector<double> shares = class_shares(targets.classes());
  for (Index i = 0; i < problem.targets.rows(); ++i) {
    const double weight = problem.weights.emplace_back(sum(problem.targets.row(i)));
    for (double& share : problem.targets.row(i)) share /= weight;
    axpy<double>(-1, shares, problem.targets.row(i));
  }
  return problem;
}

Matrix<double> solve_with_ridge(Matrix<double> a, double ridge, Matrix<double> b) {
  const std::optional<Cholesky> factor = Cholesky::factor(std::move(a), ridge);
  if (!factor) {
    fail({.cause = phrase("the rows' values or weights span too wide a range"),
          .advice = {phrase("use {}", option("scale", "standard"))}});
  }
  factor->solve(b);
  return b;
}

Matrix<double> standardized(Matrix<double> scores, const Targets& targets) {
  double total = 0;
  Index count = 0;
  for (Index i = 0; i < scores.rows(); ++i) {
    center(scores.row(i));
    if (targets.is_labeled(i)) continue;
    total += squared_norm<double>(scores.row(i));
    ++count;
  }
  const double factor = total > 1e-12 ? std::sqrt(static_cast<double>(count) / total) : 1;
  scale_by(factor, scores.flat());
  return scores;
}

}  // namespace ulmus

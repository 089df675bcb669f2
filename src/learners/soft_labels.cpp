#include "learners/soft_labels.hpp"

#include <cmath>
#include <optional>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {

std::vector<double> class_shares(const ClassTargets& classes) {
  std::vector<double> shares(classes.soft.cols());
  for (Index row = 0; row < classes.soft.rows(); ++row) {
    if (classes.indices[row] != unlabeled) axpy<double>(1, classes.soft.row(row), shares);
  }
  if (const double total = sum(shares); total > 0) scale_by(1 / total, shares);
  return shares;
}

LabeledShares labeled_shares(const Targets& targets) {
  LabeledShares labeled{.rows = labeled_rows(targets)};
  labeled.targets = take(targets.classes().soft, labeled.rows);
  const std::vector<double> shares = class_shares(targets.classes());
  for (Index i = 0; i < labeled.targets.rows(); ++i) {
    const double weight = labeled.weights.emplace_back(sum(labeled.targets.row(i)));
    for (double& share : labeled.targets.row(i)) share /= weight;
    axpy<double>(-1, shares, labeled.targets.row(i));
  }
  return labeled;
}

Matrix<double> solve_with_ridge(Matrix<double> a, double ridge, Matrix<double> b) {
  const std::optional<Cholesky> factor = Cholesky::factor(std::move(a), ridge);
  if (!factor) {
    fail(phrase("the rows' values or weights span too wide a range"),
         {phrase("use {}", option("scale", "standard"))});
  }
  factor->solve(b);
  return b;
}

Matrix<double> standardized(Matrix<double> scores, const Targets& targets) {
  std::vector<double> squares(scores.rows());
  parallel_rows(scores.rows(), scores.cols(), [&](Index i) {
    center(scores.row(i));
    squares[i] = squared_norm<double>(scores.row(i));
  });
  squares = take(squares, unlabeled_rows(targets));
  const double total = sum(squares);
  const double factor = total > 1e-12 ? std::sqrt(static_cast<double>(squares.size()) / total) : 1;
  parallel_rows(scores.rows(), scores.cols(), [&](Index i) { scale_by(factor, scores.row(i)); });
  return scores;
}

}  // namespace ulmus

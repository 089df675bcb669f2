#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/learners.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lbfgs.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {

Term fit_logistic(const Context& context, const LabeledRows& rows, double logit_variance,
                  Index max_fitted_rows, Random& random) {
  const LabeledSubset subset(rows, random.sample(rows.inputs.rows(), max_fitted_rows));
  const LabeledRows sample = subset.rows();
  const Index n = sample.inputs.rows();
  const Index d = sample.inputs.cols();
  const Index n_classes = sample.targets.cols();
  // The last input is the constant 1, whose slopes are the bias.
  Matrix<double> x(n, d + 1, 1);
  read_rows(sample.inputs, 0, x.view().col_range(0, d));
  const double ridge = squared_norm<double>(x.flat()) / static_cast<double>(n) / logit_variance;
  const std::vector<double> offset = share_logits(rows.mean());

  const auto objective = [&](std::span<const double> slopes, std::span<double> gradient) {
    check_cancelled(context);
    Matrix<double> fitted =
        product<double>(x, Op::plain, {slopes.data(), d + 1, n_classes}, Op::plain);
    for (Index i = 0; i < n; ++i) axpy<double>(1, offset, fitted.row(i));
    softmax_rows(1, fitted);
    double loss = 0;
    for (Index i = 0; i < n; ++i) {
      for (Index k = 0; k < n_classes; ++k) {
        const double share = sample.targets(i, k);
        if (share > 0) loss -= sample.weights[i] * share * std::log(std::max(fitted(i, k), 1e-300));
        fitted(i, k) = sample.weights[i] * (fitted(i, k) - share);
      }
    }
    gemm<double>(x, Op::transpose, fitted, Op::plain, {gradient.data(), d + 1, n_classes});
    const std::size_t n_penalized = d * n_classes;
    axpy<double>(ridge, slopes.first(n_penalized), gradient.first(n_penalized));
    return loss + ridge / 2 * squared_norm<double>(slopes.first(n_penalized));
  };
  const auto [best, converged] =
      minimize(objective, std::vector<double>((d + 1) * n_classes), 100, 1e-3);
  return {.bias = {best.end() - n_classes, best.end()},
          .slopes = converted<double>(MatrixView(best.data(), d, n_classes)),
          .converged = converged};
}

}  // namespace ulmus

#include "learners/terms/marginal_likelihood.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/terms/matern.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/lbfgs.hpp"

namespace ulmus {
namespace {

// A point holds these four, then the columns' factors, then the features'.
enum Position : Index { linear_at, matern_at, noise_at, sharpness_at, columns_at };

// Keeps the covariance well conditioned where the labels are exact.
constexpr double min_noise = 1e-6;

// The parts of the covariance between all pairs of rows.
struct Covariance {
  Matrix<double> gram;    // z'z*.
  Matrix<double> matern;  // (1 + r) exp(-r).
  Matrix<double> decay;   // exp(-r).
};

Covariance covariance_parts(const Matrix<double>& z, double sharpness) {
  const Index n = z.rows();
  Covariance parts{Matrix<double>(n, n), Matrix<double>(n, n), Matrix<double>(n, n)};
  syrk<double>(z, Op::plain, parts.gram);
  std::vector<double> norms(n);
  // Only the lower triangles are filled.
  for (Index i = 0; i < n; ++i) {
    norms[i] = parts.gram(i, i);
    for (Index j = 0; j <= i; ++j)
      parts.matern(i, j) = sharpness * (norms[i] + norms[j] - 2 * parts.gram(i, j));
    apply_matern(parts.matern.row(i).first(i + 1), parts.decay.row(i).first(i + 1));
  }
  return parts;
}

}  // namespace

KernelPosterior::KernelPosterior(const Matrix<double>& x, const Matrix<double>& targets,
                                 std::span<const double> weights, std::span<const Index> column_of,
                                 const KernelPrior& prior)
    : x_(x),
      targets_(targets),
      weights_(weights),
      column_of_(column_of),
      prior_(prior),
      n_columns_(std::ranges::max(column_of) + 1) {
  const double mean_square = squared_norm<double>(x.flat()) / static_cast<double>(x.rows());
  if (mean_square > 0) usual_relevance_ = 1 / mean_square;
}

Index KernelPosterior::size() const { return columns_at + n_columns_ + x_.cols(); }

KernelParameters KernelPosterior::parameters(std::span<const double> point) const {
  const auto factor = [&](Position at) { return std::exp(prior_.deviation * point[at]); };
  KernelParameters result{prior_.linear * factor(linear_at), prior_.matern * factor(matern_at),
                          prior_.noise * factor(noise_at) + min_noise,
                          prior_.sharpness * factor(sharpness_at)};
  for (Index j = 0; j < x_.cols(); ++j) {
    result.relevance.push_back(
        usual_relevance_ * std::exp(prior_.column_deviation * point[columns_at + column_of_[j]] +
                                    prior_.feature_deviation * point[columns_at + n_columns_ + j]));
  }
  return result;
}

// With the covariance K and the targets T, the value is m (tr(T'K^-1 T) + log|K|) / 2, where m
// counts the free outputs. Its derivative against K is W = m (K^-1 - K^-1 T T'K^-1) / 2.
double KernelPosterior::operator()(std::span<const double> point,
                                   std::span<double> gradient) const {
  const Index n = x_.rows();
  const KernelParameters kernel = parameters(point);
  std::vector<double> scale = kernel.relevance;
  take_roots(scale);
  const Matrix<double> z = scaled_columns(x_, scale);
  const Covariance parts = covariance_parts(z, kernel.sharpness);
  Matrix<double> covariance(n, n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j)
      covariance(i, j) = 1 + kernel.linear * parts.gram(i, j) + kernel.matern * parts.matern(i, j);
    covariance(i, i) += kernel.noise / weights_[i];
  }
  const std::optional<Cholesky> factor = Cholesky::factor(std::move(covariance));
  if (!factor) return infinity;
  Matrix<double> solved = targets_;
  factor->solve(solved);
  // The shares of classes sum to 1, which leaves one output fewer free.
  const double half_m = static_cast<double>(std::max<Index>(targets_.cols() - 1, 1)) / 2;
  Matrix<double> w = factor->inverse();
  gemm<double>(solved, Op::plain, solved, Op::transpose, w, -half_m, half_m);

  // W becomes the derivative against the Gram matrix z'z*, on which both kernels rest. That of the
  // Matérn kernel against r^2 is -exp(-r) / 2.
  std::ranges::fill(gradient, 0);
  std::vector<double> pulls(n);
  for (Index i = 0; i < n; ++i) {
    gradient[noise_at] += w(i, i) * (kernel.noise - min_noise) / weights_[i];
    for (Index j = 0; j <= i; ++j) {
      const double both = (j < i ? 2 : 1) * w(i, j);
      const double pull =
          j < i ? kernel.matern * kernel.sharpness * parts.decay(i, j) * w(i, j) : 0;
      gradient[linear_at] += both * kernel.linear * parts.gram(i, j);
      gradient[matern_at] += both * kernel.matern * parts.matern(i, j);
      pulls[i] += pull;
      pulls[j] += pull;
      w(i, j) = kernel.linear * w(i, j) + pull;
    }
  }
  for (Index i = 0; i < n; ++i) w(i, i) -= pulls[i];
  mirror_lower<double>(w);
  const Matrix<double> wz = product<double>(w, Op::plain, z, Op::plain);
  std::vector<double> by_feature(z.cols());
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < z.cols(); ++j) by_feature[j] += z(i, j) * wz(i, j);
  }
  // Raising all relevances is to raise both the linear part and the sharpness.
  gradient[sharpness_at] = sum(by_feature) - gradient[linear_at];
  scale_by(prior_.deviation, gradient.first(columns_at));
  for (Index j = 0; j < z.cols(); ++j) {
    gradient[columns_at + column_of_[j]] += prior_.column_deviation * by_feature[j];
    gradient[columns_at + n_columns_ + j] = prior_.feature_deviation * by_feature[j];
  }
  axpy<double>(1, point, gradient);
  return half_m * (dot<double>(solved.flat(), targets_.flat()) + factor->log_determinant()) +
         squared_norm<double>(point) / 2;
}

Minimum likeliest_point(const Context& context, const KernelPosterior& posterior) {
  // A gain of this much in the log posterior is far within its uncertainty.
  constexpr double tolerance = 0.05;
  constexpr Index max_steps = 30;
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    check_cancelled(context);
    return posterior(point, gradient);
  };
  return minimize(objective, std::vector<double>(posterior.size()), max_steps, tolerance);
}

}  // namespace ulmus

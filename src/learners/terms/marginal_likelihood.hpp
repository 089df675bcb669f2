// Automatic relevance determination (Rasmussen and Williams 2006, 5.1): a kernel's parameters from
// the marginal likelihood of the labels under its Gaussian process.
#pragma once

#include <span>
#include <vector>

#include "linalg/lbfgs.hpp"
#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

// With z = x sqrt(relevance), the covariance of two rows' targets is
//
//   1 + linear z'z* + matern (1 + r) exp(-r),   r^2 = sharpness |z - z*|^2,
//
// and a row of weight w adds noise / w to its own variance.
struct KernelParameters {
  double linear = 0;
  double matern = 0;
  double noise = 0;
  double sharpness = 0;
  std::vector<double> relevance{};  // For each feature.
};

// A log-normal prior.
struct KernelPrior {
  // The medians. Those of the relevances are equal, and give z a mean squared length of 1.
  double linear;
  double matern;
  double noise;
  double sharpness;
  // The deviations of the logarithms: of those four, of a factor that a column's features share,
  // and of one for each feature.
  double deviation;
  double column_deviation;
  double feature_deviation;
};

// The negative log posterior, up to a constant. Its argument has a standard normal prior. `targets`
// are centred, with a mean squared length of 1. The arguments must outlive it.
class KernelPosterior {
 public:
  KernelPosterior(const Matrix<double>& x, const Matrix<double>& targets,
                  std::span<const double> weights, std::span<const Index> column_of,
                  const KernelPrior& prior);

  Index size() const;
  KernelParameters parameters(std::span<const double> point) const;
  double operator()(std::span<const double> point, std::span<double> gradient) const;

 private:
  const Matrix<double>& x_;
  const Matrix<double>& targets_;
  std::span<const double> weights_;
  std::span<const Index> column_of_;
  KernelPrior prior_;
  Index n_columns_;
  double usual_relevance_ = 1;
};

// The point of the likeliest parameters.
Minimum likeliest_point(const Context& context, const KernelPosterior& posterior);

}  // namespace ulmus

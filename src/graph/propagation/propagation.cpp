#include "graph/propagation/propagation.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/sparse_products.hpp"

namespace ulmus {
namespace {

// The weights that speed up an iteration of spectral radius `radius` (Golub and Varga 1961), as
// many as multiply its error by `shrinkage`.
std::vector<double> chebyshev_weights(double radius, double shrinkage) {
  const double count = std::acosh(1 / shrinkage) / std::acosh(1 / radius);
  std::vector<double> weights{1, 1 / (1 - square(radius) / 2)};
  while (static_cast<double>(weights.size()) < count) {
    weights.push_back(1 / (1 - square(radius) * weights.back() / 4));
  }
  return weights;
}

}  // namespace

Matrix<double> propagate(const Context& context, const SparseMatrix& adjacency,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision) {
  const double total = sum(seeds.flat());
  std::vector<double> mean_share(seeds.cols());
  for (Index i = 0; i < seeds.rows(); ++i) axpy<double>(1 / total, seeds.row(i), mean_share);

  std::vector<double> inverse_diagonal(seeds.rows());
  Matrix<double> sources(seeds.rows(), seeds.cols());
  for (Index i = 0; i < seeds.rows(); ++i) {
    const double mass = sum(seeds.row(i));
    inverse_diagonal[i] = 1 / (1 + options.decay + options.label_weight * mass);
    if (mass == 0) continue;
    const double weight = options.label_weight * inverse_diagonal[i];
    axpy<double>(weight, seeds.row(i), sources.row(i));
    axpy<double>(-weight * mass, mean_share, sources.row(i));
  }
  const Recurrence jacobi{adjacency, chebyshev_weights(1 / (1 + options.decay), 1e-5),
                          inverse_diagonal, sources};
  return iterate(context, jacobi, sources.view().row_range(0, 0), precision);
}

}  // namespace ulmus

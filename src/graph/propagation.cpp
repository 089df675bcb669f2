#include "graph/propagation.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

IterativeSolution propagate(const Context& context, const SparseMatrix& adjacency,
                            const Matrix<double>& seeds, const PropagationOptions& options) {
  const double total = sum(seeds.flat());
  std::vector<double> mean_share(seeds.cols());
  for (Index i = 0; i < seeds.rows(); ++i) axpy<double>(1 / total, seeds.row(i), mean_share);

  std::vector<double> diagonal(seeds.rows());
  Matrix<double> sources(seeds.rows(), seeds.cols());
  for (Index i = 0; i < seeds.rows(); ++i) {
    const double mass = sum(seeds.row(i));
    diagonal[i] = 1 + options.decay + options.label_weight * mass;
    axpy<double>(options.label_weight, seeds.row(i), sources.row(i));
    axpy<double>(-options.label_weight * mass, mean_share, sources.row(i));
  }
  return conjugate_gradients(context, diagonal, adjacency, sources, 1e-5, 2000);
}

}  // namespace ulmus

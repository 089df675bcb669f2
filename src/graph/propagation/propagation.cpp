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

std::vector<double> row_sums(const Matrix<double>& seeds) {
  std::vector<double> sums(seeds.rows());
  for (Index i = 0; i < seeds.rows(); ++i) sums[i] = sum(seeds.row(i));
  return sums;
}

std::vector<double> column_sums(const Matrix<double>& seeds) {
  std::vector<double> sums(seeds.cols());
  for (Index i = 0; i < seeds.rows(); ++i) axpy<double>(1, seeds.row(i), sums);
  return sums;
}

// Takes from each row its sum, shared among the classes as the labels are.
Matrix<double> less_mean_shares(Matrix<double> rows, const std::vector<double>& class_sizes) {
  const double total = sum(class_sizes);
  for (Index i = 0; i < rows.rows(); ++i)
    axpy<double>(-sum(rows.row(i)) / total, class_sizes, rows.row(i));
  return rows;
}

// A^-1 label_weight sources, where J has these `masses`.
Matrix<double> spread(const Context& context, const SparseMatrix& adjacency,
                      std::vector<double> masses, Matrix<double> sources,
                      const PropagationOptions& options, Precision precision) {
  std::vector<double> inverse_diagonal = std::move(masses);
  for (Index i = 0; i < sources.rows(); ++i) {
    inverse_diagonal[i] = 1 / (1 + options.decay + options.label_weight * inverse_diagonal[i]);
    scale_by(options.label_weight * inverse_diagonal[i], sources.row(i));
  }
  const Recurrence jacobi{adjacency, chebyshev_weights(1 / (1 + options.decay), 1e-5),
                          inverse_diagonal, sources};
  return iterate(context, jacobi, sources.view().row_range(0, 0), precision);
}

}  // namespace

Matrix<double> propagate(const Context& context, const SparseMatrix& adjacency,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision) {
  return spread(context, adjacency, row_sums(seeds), less_mean_shares(seeds, column_sums(seeds)),
                options, precision);
}

Propagation::Propagation(const Context& context, const SparseMatrix& adjacency,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision)
    : adjacency_(&adjacency),
      options_(options),
      precision_(precision),
      masses_(row_sums(seeds)),
      class_sizes_(column_sums(seeds)),
      uncentered_(spread(context, adjacency, masses_, seeds, options, precision)) {}

void Propagation::take_classes(std::span<const Index> positions) {
  if (std::ranges::equal(positions, all_indices(uncentered_.cols()))) return;
  const auto rearrange = [&](std::span<const double> from, std::span<double> to) {
    std::ranges::transform(positions, to.begin(), [&](Index k) { return k < 0 ? 0 : from[k]; });
  };
  Matrix<double> taken(uncentered_.rows(), std::ssize(positions));
  for (Index i = 0; i < taken.rows(); ++i) rearrange(uncentered_.row(i), taken.row(i));
  uncentered_ = std::move(taken);
  std::vector<double> sizes(positions.size());
  rearrange(class_sizes_, sizes);
  class_sizes_ = std::move(sizes);
}

void Propagation::add_label(const Context& context, Index row, std::span<const double> seed) {
  Matrix<double> unit(uncentered_.rows(), 1);
  unit(row, 0) = 1;
  const Matrix<double> reach =
      spread(context, *adjacency_, masses_, std::move(unit), options_, precision_);
  const double mass = sum(seed);
  std::vector<double> residual(seed.begin(), seed.end());
  axpy<double>(-mass, uncentered_.row(row), residual);
  scale_by(1 / (1 + mass * reach(row, 0)), residual);
  for (Index i = 0; i < reach.rows(); ++i) axpy<double>(reach(i, 0), residual, uncentered_.row(i));
  masses_[row] = mass;
  axpy<double>(1, seed, class_sizes_);
}

Matrix<double> Propagation::scores() const { return less_mean_shares(uncentered_, class_sizes_); }

}  // namespace ulmus

#include "graph/propagation/propagation.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/sparse.hpp"
#include "graph/propagation/coarsening.hpp"
#include "graph/propagation/laplacian.hpp"
#include "linalg/kernels.hpp"
#include "linalg/sparse_products.hpp"

namespace ulmus {
namespace {

// The share of the first error that a solve usually leaves.
constexpr double tolerance = 1e-5;
constexpr Index many_columns = 64;

// Speeds up x = A x + b, where A has the spectral radius `radius` (Golub and Varga 1961). There are
// as many steps as multiply its error by `shrinkage`.
std::vector<Step> semi_iterative_steps(double radius, double shrinkage) {
  const double count = std::acosh(1 / shrinkage) / std::acosh(1 / radius);
  std::vector<Step> steps{{.source = 1}};
  for (double w = 2; static_cast<double>(steps.size()) < count;) {
    w = 1 / (1 - square(radius) * w / 4);
    steps.push_back({w, w, 1 - w});
  }
  return steps;
}

std::vector<double> row_sums(const Matrix<double>& seeds) {
  std::vector<double> sums(seeds.rows());
  parallel_rows(seeds.rows(), seeds.cols(), [&](Index i) { sums[i] = sum(seeds.row(i)); });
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
  parallel_rows(rows.rows(), rows.cols(), [&](Index i) {
    if (const double mass = sum(rows.row(i)); mass != 0)
      axpy<double>(-mass / total, class_sizes, rows.row(i));
  });
  return rows;
}

// No positive x grows by less than a matrix's spectral radius in all its entries (Collatz and
// Wielandt). The bound is tight for the x that says how long a walk from each node lasts.
double radius_bound(const Context& context, const SparseOperator& a,
                    std::span<const double> inverse_roots, double known_bound) {
  Matrix<double> roots(std::ssize(inverse_roots), 1);
  std::ranges::transform(inverse_roots, roots.data(),
                         [](double inverse) { return inverse > 0 ? 1 / inverse : 1; });
  const Matrix<double> x = a.iterate(context, semi_iterative_steps(known_bound, 0.01), roots);
  const Matrix<double> product = a.iterate(context, std::array{Step{.source = 1}, Step{}}, x);
  double bound = 0.5;
  for (Index i = 0; i < x.rows(); ++i)
    bound = std::max(bound, x(i, 0) > 0 ? product(i, 0) / x(i, 0) : 1);
  return std::min(bound, known_bound);
}

// A^-1 label_weight sources, where J has these `masses`.
Matrix<double> spread(const Context& context, const SparseMatrix& weights,
                      std::span<const double> masses, Matrix<double> sources,
                      const PropagationOptions& options, Precision precision, double shrinkage) {
  std::vector<double> inverse_roots = degrees(weights);
  std::vector<double> row_factors(weights.rows());
  parallel_rows(sources.rows(), sources.cols(), [&](Index i) {
    inverse_roots[i] = inverse_roots[i] > 0 ? 1 / std::sqrt(inverse_roots[i]) : 0;
    const double inverse_diagonal = 1 / (1 + options.decay + options.label_weight * masses[i]);
    row_factors[i] = inverse_diagonal * inverse_roots[i];
    scale_by(options.label_weight * inverse_diagonal, sources.row(i));
  });
  const SparseOperator a(weights, row_factors, inverse_roots, precision);
  // Dense labels end a walk long before the decay does. Finding that out takes a solve for one
  // column, which many columns repay.
  double radius = 1 / (1 + options.decay);
  if (sources.cols() >= many_columns) radius = radius_bound(context, a, inverse_roots, radius);
  return a.iterate(context, semi_iterative_steps(radius, shrinkage), sources);
}

// Whether an edge leads from a node that has scores to one that has none.
bool stops_short(const SparseMatrix& weights, const Matrix<double>& scores) {
  const auto has_scores = [&](Index node) {
    return std::ranges::any_of(scores.row(node), [](double score) { return score != 0; });
  };
  bool found = false;
  for (Index node = 0; node < weights.rows() && !found; ++node) {
    if (has_scores(node)) continue;
    for_each_in_row(weights, node,
                    [&](Index other, double /*weight*/) { found = found || has_scores(other); });
  }
  return found;
}

Matrix<double> parent_sums(const Matrix<double>& rows, std::span<const Index> parent_of,
                           Index n_parents) {
  Matrix<double> sums(n_parents, rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) axpy<double>(1, rows.row(i), sums.row(parent_of[i]));
  return sums;
}

}  // namespace

Matrix<double> propagate(const Context& context, const SparseMatrix& weights,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision) {
  const double shrinkage =
      is_large_product(weights, seeds.cols()) ? options.rough_tolerance : tolerance;
  const auto solve = [&](const SparseMatrix& graph, const Matrix<double>& node_seeds) {
    return spread(context, graph, row_sums(node_seeds),
                  less_mean_shares(node_seeds, column_sums(node_seeds)), options, precision,
                  shrinkage);
  };
  Matrix<double> scores = solve(weights, seeds);
  // Each step crosses one edge, which leaves the far parts of a long graph without scores. Coarser
  // and coarser graphs supply them, each at the size of the error on the one before.
  std::vector<Index> parent_of = all_indices(weights.rows());
  SparseMatrix coarse;
  double factor = 1;
  for (bool goes_on = stops_short(weights, scores); goes_on;) {
    CoarseGraph level = coarsened(factor == 1 ? weights : coarse);
    coarse = std::move(level.weights);
    parent_of = take(level.parent_of, parent_of);
    factor *= shrinkage;
    const Matrix<double> coarse_scores =
        solve(coarse, parent_sums(seeds, parent_of, coarse.rows()));
    for (Index i = 0; i < scores.rows(); ++i)
      axpy<double>(factor, coarse_scores.row(parent_of[i]), scores.row(i));
    goes_on = stops_short(coarse, coarse_scores);
  }
  return scores;
}

Propagation::Propagation(const Context& context, const SparseMatrix& weights,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision)
    : weights_(&weights),
      options_(options),
      precision_(precision),
      masses_(row_sums(seeds)),
      class_sizes_(column_sums(seeds)),
      uncentered_(spread(context, weights, masses_, seeds, options, precision, tolerance)) {}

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
      spread(context, *weights_, masses_, std::move(unit), options_, precision_, tolerance);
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

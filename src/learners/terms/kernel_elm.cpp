#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/learners.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile_products.hpp"

namespace ulmus {
namespace {

// Quantising costs up to about 0.05% of the targets' variance, which this much noise hides.
constexpr double min_noise_to_quantize = 0.02;

Matrix<double> centered_targets(const LabeledRows& rows, const std::vector<double>& mean) {
  Matrix<double> targets = rows.targets;
  for (Index i = 0; i < targets.rows(); ++i) axpy<double>(-1, mean, targets.row(i));
  return targets;
}

// Also says whether the search converged.
std::pair<KernelParameters, bool> search_parameters(const Context& context,
                                                    const LabeledRows& sample,
                                                    std::span<const Index> column_of,
                                                    const KernelPrior& prior) {
  Matrix<double> targets = centered_targets(sample, sample.mean());
  const auto scatter = squared_norm<double>(targets.flat());
  if (scatter > 0)
    scale_by(std::sqrt(static_cast<double>(targets.rows()) / scatter), targets.flat());
  const Matrix<double> x = materialize<double>(sample.inputs);
  const KernelPosterior posterior(x, targets, sample.weights, column_of, prior);
  const Minimum best = likeliest_point(context, posterior);
  return {posterior.parameters(best.point), best.converged};
}

// The Gaussian process's posterior mean: A = (K + noise W^-1)^-1 T has a row for each neuron.
void fit_exactly(const LabeledRows& rows, const KernelParameters& parameters,
                 const MaternNeurons& neurons, Matrix<double>& output, Term& term) {
  const Matrix<double> x = materialize<double>(rows.inputs);
  const Matrix<double> weighted = scaled_columns(x, parameters.relevance);
  Matrix<double> covariance = neurons(x);
  gemm<double>(x, Op::plain, weighted, Op::transpose, covariance, parameters.linear,
               parameters.matern);
  for (double& value : covariance.flat()) value += 1;
  for (Index i = 0; i < x.rows(); ++i) covariance(i, i) += parameters.noise / rows.weights[i];
  output = solve_with_ridge(std::move(covariance), 0, centered_targets(rows, term.bias));
  term.slopes = product<double>(weighted, Op::transpose, output, Op::plain);
  for (Index i = 0; i < x.rows(); ++i) axpy<double>(1, output.row(i), term.bias);
  scale_by(parameters.linear, term.slopes.flat());
  scale_by(parameters.matern, output.flat());
}

// The same on fewer neurons than rows (Nyström's approximation): ridge regression on [h(x) x 1],
// whose penalty is the noise times the prior's precision. `between` is h at the centres.
template <class T>
void fit_on_centers(const Context& context, const LabeledRows& rows,
                    const KernelParameters& parameters, const MaternNeurons& neurons,
                    const Matrix<double>& between, Matrix<double>& output, Term& term) {
  const Index m = between.rows();
  const Index d = rows.inputs.cols();
  const Index n_outputs = rows.targets.cols();
  const Matrix<double> targets = centered_targets(rows, term.bias);
  std::vector<double> linear_scale = parameters.relevance;
  scale_by(parameters.linear, linear_scale);
  take_roots(linear_scale);
  // Weights are divided by the largest, to keep their roots within float32's range.
  const double unit = std::ranges::max(rows.weights);
  TileProducts products(m + d + 1, n_outputs);
  const Index tile = std::min(rows.inputs.rows(), max_tile_rows);
  Matrix<T> design(tile, m + d + 1 + n_outputs);
  serial_chunks(rows.inputs.rows(), tile, [&](Index first, Index count) {
    check_cancelled(context);
    parallel_chunks(count, 128, [&](Index begin, Index size) {
      Matrix<double> x(size, d);
      read_rows(rows.inputs, first + begin, x.view());
      const Matrix<double> hidden = neurons(x);
      const Matrix<double> linear = scaled_columns(x, linear_scale);
      for (Index i = 0; i < size; ++i) {
        const Index row = first + begin + i;
        const double root = std::sqrt(rows.weights[row] / unit);
        const auto weighted = [root](double value) { return static_cast<T>(root * value); };
        auto next =
            std::ranges::transform(hidden.row(i), design.row(begin + i).begin(), weighted).out;
        next = std::ranges::transform(linear.row(i), next, weighted).out;
        *next = weighted(1);
        std::ranges::transform(targets.row(row), next + 1, weighted);
      }
    });
    const MatrixView<const T> filled = design.view().row_range(0, count);
    products.add(filled.col_range(0, m + d + 1), filled.col_range(m + d + 1, n_outputs));
  });
  Matrix<double> gram = std::move(products.gram);
  Matrix<double> cross = std::move(products.cross);
  scale_by(unit, gram.flat());
  scale_by(unit, cross.flat());
  for (Index i = 0; i < m; ++i)
    axpy<double>(parameters.noise / parameters.matern, between.row(i), gram.row(i).first(m));
  for (Index j = m; j < gram.rows(); ++j) gram(j, j) += parameters.noise;
  // Centres that nearly coincide would leave it singular.
  const double jitter = 1e-11 * std::ranges::max(gram.flat());
  const Matrix<double> solution = solve_with_ridge(std::move(gram), jitter, std::move(cross));
  output = converted<double>(solution.view().row_range(0, m));
  term.slopes = converted<double>(solution.view().row_range(m, d));
  for (Index j = 0; j < d; ++j) scale_by(linear_scale[j], term.slopes.row(j));
  axpy<double>(1, solution.row(m + d), term.bias);
}

}  // namespace

Term fit_kernel_elm(const Context& context, const LabeledRows& rows,
                    std::span<const Index> column_of, const KernelElmOptions& options,
                    Random& random) {
  const Index n = rows.inputs.rows();
  const LabeledSubset searched(rows, random.sample(n, options.max_searched_rows));
  const auto [parameters, converged] =
      search_parameters(context, searched.rows(), column_of, options.prior);

  MaternLayer layer{parameters.relevance};
  scale_by(parameters.sharpness, layer.scale);
  take_roots(layer.scale);
  const Matrix<double> centers =
      materialize<double>(SelectedRows(rows.inputs, random.sample(n, options.max_neurons)));
  layer.centers = converted<float>(scaled_columns(centers, layer.scale).view());
  const MaternNeurons neurons(layer);
  Term term{.bias = rows.mean(), .converged = converged};
  Matrix<double> output;
  if (n <= options.max_neurons) {
    fit_exactly(rows, parameters, neurons, output, term);
  } else {
    const LabeledSubset fitted(rows, random.sample(n, options.max_fitted_rows));
    const bool is_rough =
        options.precision != Precision::float64 && parameters.noise >= min_noise_to_quantize;
    (is_rough ? fit_on_centers<float> : fit_on_centers<double>)(context, fitted.rows(), parameters,
                                                                neurons, neurons(centers), output,
                                                                term);
  }
  term.body = Kernels{layer, std::move(output)};
  term.c = parameters.matern / parameters.noise;
  return term;
}

}  // namespace ulmus

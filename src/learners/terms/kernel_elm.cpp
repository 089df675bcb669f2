#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/learners.hpp"
#include "learners/soft_labels.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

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
void fit_on_centers(const Context& context, const LabeledRows& rows,
                    const KernelParameters& parameters, const MaternNeurons& neurons,
                    const Matrix<double>& between, Matrix<double>& output, Term& term) {
  const Index m = between.rows();
  const Index d = rows.inputs.cols();
  Matrix<double> gram(m + d + 1, m + d + 1);
  Matrix<double> cross(m + d + 1, rows.targets.cols());
  Matrix<double> targets = centered_targets(rows, term.bias);
  std::vector<double> linear_scale = parameters.relevance;
  scale_by(parameters.linear, linear_scale);
  take_roots(linear_scale);
  serial_chunks(rows.inputs.rows(), 2048, [&](Index first, Index count) {
    check_cancelled(context);
    Matrix<double> design(count, m + d + 1, 1);
    parallel_chunks(count, 128, [&](Index begin, Index size) {
      const MatrixView<double> part = design.view().row_range(begin, size);
      Matrix<double> x(size, d);
      read_rows(rows.inputs, first + begin, x.view());
      copy_into(neurons(x).view(), part.col_range(0, m));
      copy_into(scaled_columns(x, linear_scale).view(), part.col_range(m, d));
      for (Index i = 0; i < size; ++i) {
        const double root = std::sqrt(rows.weights[first + begin + i]);
        scale_by(root, part.row(i));
        scale_by(root, targets.row(first + begin + i));
      }
    });
    syrk<double>(design, Op::transpose, gram, 1);
    gemm<double>(design, Op::transpose, targets.view().row_range(first, count), Op::plain, cross, 1,
                 1);
  });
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
    fit_on_centers(context, fitted.rows(), parameters, neurons, neurons(centers), output, term);
  }
  term.body = Kernels{layer, std::move(output)};
  term.c = parameters.matern / parameters.noise;
  return term;
}

}  // namespace ulmus

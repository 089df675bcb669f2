#include "learners/elm/iterative_ridge.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "learners/elm/stored_hidden.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {
namespace {

// What the objective may exceed its minimum by: as a share of the outputs' squared length, and of
// the objective itself, which is the stricter where the targets have little noise.
constexpr double output_tolerance = square(2e-3);
constexpr double objective_tolerance = 1e-4;
// These cost about as much as the normal equations.
constexpr Index max_ridge_steps = 30;

// A sample's H'WH + share I/c, where `share` is the sample's part of the weight.
struct Preconditioner {
  FloatCholesky factor;
  double share;
  // The mean leverage of all rows: both fits have about the same degrees of freedom.
  double leverage;
};

double mean_weight(const RidgeProblem& problem) {
  return problem.weights.empty() ? 1 : sum(problem.weights) * ratio(1, problem.inputs.rows());
}

Matrix<double> hidden_rows(const HiddenLayer& layer, const RowSource& inputs,
                           const std::vector<Index>& rows) {
  return converted<double>(Neurons<float>(layer).apply_all(SelectedRows(inputs, rows)).view());
}

std::optional<Preconditioner> precondition(const Context& context, const RidgeProblem& problem,
                                           double c) {
  const Index n = problem.inputs.rows();
  const std::vector<Index> rows =
      Random(0, Stream::samples).sample(n, 2 * problem.layer.size() + n / 15);
  const SelectedRows inputs(problem.inputs, rows);
  const std::vector<double> weights = weights_of(problem.weights, rows);
  const double share = sum(weights) / mean_weight(problem) * ratio(1, n);
  const NormalEquations sums =
      accumulate(without_progress(context),
                 {problem.layer, inputs, SelectedRows(problem.targets, rows), weights}, false);
  std::optional<FloatCholesky> factor = FloatCholesky::factor(sums.gram, share / c);
  if (!factor) return std::nullopt;
  const std::vector<Index> some = Random(0, Stream::samples).sample(inputs.rows(), leverage_rows);
  const Matrix<double> hidden = hidden_rows(problem.layer, inputs, some);
  const Matrix<double> solved = factor->solve_rows(hidden);
  double leverage = 0;
  for (Index i = 0; i < hidden.rows(); ++i)
    leverage += weights[some[i]] * dot<double>(hidden.row(i), solved.row(i));
  return Preconditioner{*std::move(factor), share,
                        leverage * ratio(inputs.rows(), n * std::ssize(some))};
}

// The diagonal of T'WT, which is each output's objective at B = 0.
std::vector<double> target_squares(const RidgeProblem& problem) {
  std::vector<double> squares(problem.targets.cols());
  std::vector<double> row(squares.size());
  for (Index i = 0; i < problem.targets.rows(); ++i) {
    problem.targets.read(i, row);
    for (std::size_t k = 0; k < row.size(); ++k)
      squares[k] += weight_of(problem.weights, i) * square(row[k]);
  }
  return squares;
}

// B', with one row for each output; empty if the steps run out.
std::optional<Matrix<double>> conjugate_gradients(const Context& context,
                                                  const RidgeProblem& problem,
                                                  const StoredHidden& hidden,
                                                  const Preconditioner& preconditioner, double c) {
  const Index m = problem.targets.cols();
  const std::vector<double> squares = target_squares(problem);
  Matrix<double> residual = hidden.cross();
  Matrix<double> solution(m, residual.cols());
  Matrix<double> direction = solution;
  Matrix<double> image = solution;  // (H'WH + I/c) direction.
  std::vector<double> curvature(m);
  std::vector<double> gain(m);  // How far the objective has fallen.
  for (Index step = 0; step < max_ridge_steps; ++step) {
    check_cancelled(context);
    Matrix<double> next = preconditioner.factor.solve_rows(residual);
    bool converged = true;
    for (Index k = 0; k < m; ++k) {
      // The sample's matrix is a part of the whole, so this is at least `share` of the true excess,
      // whatever rows the sample missed. A step's own gain can stall far from the minimum.
      const double excess = preconditioner.share * dot<double>(next.row(k), residual.row(k));
      converged = converged && excess <= std::min(output_tolerance * gain[k],
                                                  objective_tolerance * (squares[k] - gain[k]));
      if (curvature[k] <= 0) continue;
      axpy<double>(-dot<double>(next.row(k), image.row(k)) / curvature[k], direction.row(k),
                   next.row(k));
    }
    if (converged) return solution;
    direction = std::move(next);
    image = hidden.times_gram(direction);
    axpy<double>(1 / c, direction.flat(), image.flat());
    if (!all_finite(image.flat())) return std::nullopt;
    for (Index k = 0; k < m; ++k) {
      curvature[k] = dot<double>(direction.row(k), image.row(k));
      if (curvature[k] <= 0) continue;
      const auto slope = dot<double>(direction.row(k), residual.row(k));
      const double length = slope / curvature[k];
      axpy<double>(length, direction.row(k), solution.row(k));
      axpy<double>(-length, image.row(k), residual.row(k));
      gain[k] += length * slope;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_worth_iterating(const Context& context, const RidgeProblem& problem, double c) {
  const Index n = problem.inputs.rows();
  const Index h = problem.layer.size();
  // A normalised RBF neuron answers to a few rows, which a sample misses.
  if (problem.whole_sums || problem.layer.activation == Activation::normalized_rbf || n < 10 * h ||
      h < 150 * (problem.targets.cols() + 3) ||
      bytes_of<std::int16_t>(n, h) + bytes_of<float>(h, h) > memory_budget(context) / 4 ||
      cancels_in_float(problem.layer)) {
    return false;
  }
  // The ridge must be neither lost in rounding, nor so large that the steps underflow.
  const Matrix<double> hidden =
      hidden_rows(problem.layer, problem.inputs, Random(0, Stream::samples).sample(n, 16));
  const double diagonal = squared_norm<double>(hidden.flat()) *
                          ratio(n, std::ssize(hidden.flat())) * mean_weight(problem);
  return 1 / c > 3e-6 * diagonal && 1 / c < 1e3 * diagonal;
}

std::optional<RidgeFit> solve_by_iterating(const Context& context, const RidgeProblem& problem,
                                           double c, const std::vector<Index>& validation_rows) {
  const std::optional<Preconditioner> preconditioner = precondition(context, problem, c);
  if (!preconditioner) return std::nullopt;
  const StoredHidden hidden(context, problem);
  if (hidden.rounding_error() > tolerated_error / c) return std::nullopt;
  const std::optional<Matrix<double>> solution =
      conjugate_gradients(context, problem, hidden, *preconditioner, c);
  if (!solution) return std::nullopt;
  RidgeFit fit{.c = c, .output = transposed<double>(solution->view())};
  fit.held_out = product<double>(hidden_rows(problem.layer, problem.inputs, validation_rows),
                                 Op::plain, fit.output, Op::plain);
  hold_out(materialize<double>(SelectedRows(problem.targets, validation_rows)),
           std::vector(validation_rows.size(), preconditioner->leverage), fit.held_out);
  return fit;
}

}  // namespace ulmus

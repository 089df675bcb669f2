#include "learners/elm/output_weights.hpp"

#include <cmath>
#include <optional>

#include "core/options.hpp"
#include "learners/elm/choose_c.hpp"
#include "learners/elm/iterative_ridge.hpp"

namespace ulmus {

Index validation_size(const Options& options) {
  return options.C.size() != 1 || options.ensemble == Ensemble::validated ? 2000 : 500;
}

std::vector<Index> draw_validation_rows(const std::vector<Index>& rows, const Options& options) {
  return Random(options.seed, Stream::samples).sample(rows, validation_size(options));
}

HiddenLayer draw_layer(const Job& job, LayerShape shape, TrainingInputs inputs, Index n_outputs,
                       Random& random) {
  const RowSource& rows = inputs.rows;
  const bool radial = is_radial(shape.activation);
  const Index n_hidden = radial ? std::min(shape.n_hidden, rows.rows()) : shape.n_hidden;
  require_ridge_memory(job.context, inputs.whole_rows(), rows.cols(), n_hidden, n_outputs);
  return radial ? radial_layer(shape.activation, rows, n_hidden, random)
                : random_layer(shape.activation, rows.cols(), n_hidden, random);
}

RidgeProblem ridge_problem(const HiddenLayer& layer, TrainingInputs inputs,
                           const RowSource& targets, std::span<const double> weights, Goal goal) {
  RidgeProblem problem{layer, inputs.rows, targets, weights};
  if (inputs.whole == nullptr) return problem;
  problem.whole_rows = inputs.whole->rows();
  problem.whole_sums = [whole = inputs.whole, &layer, goal](bool float64) {
    return whole->sums(layer, goal, float64);
  };
  return problem;
}

bool starts_in_float64(const Job& job, TrainingInputs inputs, const HiddenLayer& layer) {
  return job.options.precision == Precision::float64 ||
         is_small_fit(inputs.whole_rows(), inputs.rows.cols(), layer.size());
}

TrainedNetwork fit_output(const Job& job, HiddenLayer layer, const Examples& examples,
                          std::span<const double> cs, RidgeForm form) {
  const TargetRows targets(examples.targets, examples.inputs.target_statistics());
  const auto loss = [&](const Matrix<double>& outputs) {
    return targets.loss(examples.validation_rows, outputs);
  };
  const RidgeProblem problem =
      ridge_problem(layer, examples.inputs, targets, examples.targets.weights, Goal::labels);
  const bool float64 = starts_in_float64(job, examples.inputs, layer);
  std::optional<RidgeFit> iterated;
  if (form == RidgeForm::automatic && cs.size() == 1 && !float64 &&
      is_worth_iterating(job.context, problem, cs[0])) {
    iterated = solve_by_iterating(job.context, problem, cs[0], examples.validation_rows);
  }
  const auto solve_directly = [&] {
    RidgeSolver solver(job.context, problem, float64, examples.validation_rows, form);
    return solve_with_best_c(solver, cs, loss);
  };
  RidgeFit fit = iterated ? *std::move(iterated) : solve_directly();
  if (fit.minimum_norm && !std::isinf(fit.c)) {
    job.detail("C = {} is lost in rounding, so this is the minimum-norm solution.", fit.c);
  }
  const double value = loss(fit.held_out);
  return {targets.network(std::move(layer), std::move(fit.output), fit.float64), fit.c,
          std::move(fit.held_out), value};
}

}  // namespace ulmus

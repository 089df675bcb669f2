#include "methods/elm.hpp"

#include "core/arrays.hpp"
#include "core/options.hpp"
#include "learners/elm/iterative_ridge.hpp"

namespace ulmus {

namespace {

Index rows_of(const Job& job, const RowSource& inputs) {
  return job.whole != nullptr ? job.whole->rows() : inputs.rows();
}

}  // namespace

Index probe_count(const Options& options) {
  return options.C.size() != 1 || options.ensemble == Ensemble::validated ? 2000 : 500;
}

std::vector<Index> draw_probes(const std::vector<Index>& rows, const Options& options) {
  return take(rows,
              Random(options.seed, Stream::samples).sample(std::ssize(rows), probe_count(options)));
}

RidgeProblem over_all_rows(const Job& job, RidgeProblem problem, Goal goal) {
  if (job.whole == nullptr) return problem;
  problem.whole_rows = job.whole->rows();
  problem.whole_sums = [whole = job.whole, &layer = problem.layer, goal](bool float64) {
    return whole->sums(layer, goal, float64);
  };
  return problem;
}

HiddenLayer draw_layer(const Job& job, LayerShape shape, const RowSource& inputs, Index n_outputs,
                       Random& random) {
  const bool radial = is_radial(shape.activation);
  const Index n_hidden = radial ? std::min(shape.n_hidden, inputs.rows()) : shape.n_hidden;
  require_ridge_memory(job.context, rows_of(job, inputs), inputs.cols(), n_hidden, n_outputs);
  return radial ? radial_layer(shape.activation, inputs, n_hidden, random)
                : random_layer(shape.activation, inputs.cols(), n_hidden, random);
}

bool starts_in_float64(const Job& job, const RowSource& inputs, const HiddenLayer& layer) {
  return job.options.precision == Precision::float64 ||
         is_small_fit(rows_of(job, inputs), inputs.cols(), layer.size());
}

RidgeFit solve_best(RidgeSolver& solver, std::span<const double> cs,
                    const std::function<double(const Matrix<double>&)>& loss) {
  RidgeFit best = solver.solve(cs.empty() ? solver.first_guess() : cs[0]);
  double least = loss(best.held_out);
  double last_gain = 1;
  // A step must gain a little, so that a flat loss ends the walk.
  const auto improves = [&](double c, double gain) {
    // Gains shrink from step to step, so after a small one the next is not worth a second pass.
    if (cs.empty() && last_gain < 0.05 && solver.may_redo_sums(c)) return false;
    RidgeFit fit = solver.solve(c);
    const double value = loss(fit.held_out);
    if (!(value < least * (1 - gain)) || (cs.empty() && fit.minimum_norm)) return false;
    best = std::move(fit);
    last_gain = 1 - value / least;
    least = value;
    return true;
  };
  for (std::size_t k = 1; k < cs.size(); ++k) improves(cs[k], 0);
  for (const double factor : {10.0, 0.1}) {
    int steps = 0;
    while (cs.empty() && steps < 9 && improves(best.c * factor, 0.003)) ++steps;
    if (steps > 0) break;
  }
  if (best.output.empty()) {
    fail<OptionError>(
        "with these rows in parts, only sums are kept, which need a smaller --C than {}", best.c);
  }
  return best;
}

TrainedNetwork fit_output(const Job& job, HiddenLayer layer, const Examples& examples,
                          std::span<const double> cs) {
  const TargetRows targets(examples.labels, job.whole != nullptr
                                                ? job.whole->target_statistics()
                                                : std::span<const ColumnStatistics>());
  const auto loss = [&](const Matrix<double>& outputs) {
    return targets.loss(examples.validation_rows, outputs);
  };
  const RidgeProblem problem =
      over_all_rows(job, {layer, examples.inputs, targets, examples.labels.weights}, Goal::labels);
  const bool float64 = starts_in_float64(job, examples.inputs, layer);
  std::optional<RidgeFit> iterated;
  if (cs.size() == 1 && !float64 && is_worth_iterating(job.context, problem, cs[0])) {
    iterated = solve_by_iterating(job.context, problem, cs[0], examples.validation_rows);
  }
  const auto solve_directly = [&] {
    RidgeSolver solver(job.context, problem, float64, examples.validation_rows);
    return solve_best(solver, cs, loss);
  };
  RidgeFit fit = iterated ? *std::move(iterated) : solve_directly();
  if (fit.minimum_norm && !std::isinf(fit.c)) {
    job.note("C = {} is lost in rounding, so this is the minimum-norm solution.", fit.c);
  }
  const double value = loss(fit.held_out);
  return {targets.network(std::move(layer), std::move(fit.output), fit.float64), fit.c,
          std::move(fit.held_out), value};
}

}  // namespace ulmus

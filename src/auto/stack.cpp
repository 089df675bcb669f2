#include "auto/stack.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "features/statistics.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// The other learners need several labels in every class, so a fading graph's share falls with the
// harmonic mean of their numbers.
double prior_graph_share(const Recipe& recipe, const Targets& given) {
  if (std::ranges::count(recipe.learners, Evidence::graph, &RecipeLearner::evidence) == 0) return 0;
  if (!recipe.stacking.graph_fades) return 1;
  double inverse = 0;
  for (const Index size : stratum_sizes(given))
    inverse += ratio(1, std::max<Index>(size, 1) * given.n_outputs());
  return 1 / (1 + 1 / square(inverse * tuning::even_labels_per_class));
}

// A square of fitted roots lacks the variance of their errors, and the held-out errors tell how
// much that is. Adds it to those scores, and returns it as a term.
Term square_offset(const HeldOutScores& held_out, Matrix<double>& scores) {
  Term offset{.name = "offset", .bias = std::vector<double>(scores.cols())};
  if (scores.rows() == 0) return offset;
  offset.bias = mean_row(MatrixRows<double>(held_out.truth), held_out.weights);
  axpy<double>(-1, mean_row(MatrixRows<double>(scores), held_out.weights), offset.bias);
  for (Index i = 0; i < scores.rows(); ++i) axpy<double>(1, offset.bias, scores.row(i));
  return offset;
}

void describe_weights(const Job& job, const Stack& stack, std::span<const double> weights) {
  const double total = sum(weights) - weight_on(Evidence::class_sizes, stack, weights);
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] > 0 && stack.evidence[k] != Evidence::class_sizes)
      parts.push_back(fmt::format("{} {:.0f}%", stack.names[k], 100 * weights[k] / total));
  }
  job.detail("Stacking weights: {}.",
             parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", ")));
}

// The learners see each value in units of its deviation, so that all count alike and none overflows
// a float. Returns the term x -> bias + factor x that undoes it, and gives a constant value
// exactly.
Term divide_by_units(Targets& labeled) {
  Term units{.name = "constant", .bias = std::vector<double>(labeled.n_outputs())};
  const auto divide = [&](ValueTargets& quantities) {
    Matrix<double>& values = quantities.values;
    const auto outputs = column_statistics(MatrixRows<double>(values), labeled.weights);
    for (Index j = 0; j < values.cols(); ++j) {
      const bool varies = outputs[j].min < outputs[j].max && outputs[j].deviation > 0;
      (varies ? units.factor : units.bias)[j] = varies ? outputs[j].deviation : outputs[j].min;
      for (Index i = 0; i < values.rows(); ++i)
        values(i, j) = (values(i, j) - units.bias[j]) / units.factor[j];
    }
  };
  match(labeled.kind, divide, [](ClassTargets& /*classes*/) {});
  return units;
}

}  // namespace

Stack make_stack(const Recipe& recipe, const InputMap& map, const Targets& targets,
                 const Targets& given) {
  const double on_graph = prior_graph_share(recipe, given);
  const auto value_of = [&](PriorFigure figure) {
    return (figure.alone + on_graph * (figure.beside_graph - figure.alone)) *
           (figure.per_margin ? std::log(given.n_outputs() + 1) : 1);
  };
  Stack stack{.loss = recipe.stacking.loss};
  StackingPrior& prior = stack.prior;
  prior.deviation = value_of(recipe.stacking.deviation);
  for (const RecipeLearner& entry : recipe.learners) {
    std::optional<Learner> learner =
        entry.make({map, targets, std::ssize(labeled_rows(given)), recipe.precision});
    if (!learner) continue;
    stack.learners.push_back(*std::move(learner));
    stack.names.push_back(entry.name);
    stack.evidence.push_back(entry.evidence);
    prior.means.push_back(value_of(entry.weight));
    const double factor =
        entry.evidence == Evidence::class_sizes ? 0 : recipe.stacking.factor_deviation;
    prior.shared.push_back(factor > 0 ? prior.means.back() * factor / prior.deviation : 0);
  }
  return stack;
}

double weight_on(Evidence evidence, const Stack& stack, std::span<const double> weights) {
  double total = 0;
  for (std::size_t k = 0; k < weights.size(); ++k)
    total += stack.evidence[k] == evidence ? weights[k] : 0;
  return total;
}

double graph_share(const Stack& stack, std::span<const double> weights) {
  const double on_graph = weight_on(Evidence::graph, stack, weights);
  return on_graph > 0 ? on_graph / (on_graph + weight_on(Evidence::labeled_rows, stack, weights))
                      : 0;
}

Folds stacking_folds(const Job& job, const Targets& given, Index n_labels) {
  Folds folds = inner_folds(given, job.options.seed);
  std::size_t count = 0;
  for (Index held = 0; count < folds.size() && held < n_labels; ++count)
    held += std::ssize(folds[count]);
  folds.resize(count);
  return folds;
}

Stacked fit_stack(const Job& job, const Stack& stack, const NodeRows& rows, const Targets& given,
                  const Folds& folds) {
  auto [nodes, scores, terms] = cross_validate(job, stack.learners, rows, given, folds);
  const bool is_softmax = stack.loss == Loss::cross_entropy;
  HeldOutScores held_out{
      std::move(scores),
      is_softmax ? soft_labels(given.classes(), nodes) : given_results(given, nodes),
      take(given.weights, nodes)};
  // The prior yields to as many labels as there are entities.
  if (is_softmax)
    scale_by(ratio(count_independent(given, nodes), std::ssize(nodes)), held_out.truth.flat());
  std::vector<std::pair<Index, Term>> fitted;
  for (Index k = 0; k < std::ssize(terms); ++k) {
    std::optional<Term>& term = terms[k];
    if (!term) continue;
    term->name = stack.names[k];
    if (!term->converged) job.detail("The {} learner stopped at its limit of steps.", term->name);
    if (term->squared) fitted.emplace_back(k, square_offset(held_out, held_out.scores[k]));
    fitted.emplace_back(k, *std::move(term));
  }

  const Minimum best = stacking_weights(stack.loss, held_out, stack.prior);
  if (!best.converged)
    job.detail("The search for the stacking weights stopped at its limit of steps.");
  describe_weights(job, stack, best.point);
  std::vector<Term> weighted;
  bool has_kernels = false;
  for (auto& [k, term] : fitted) {
    // A model has a hidden layer to describe and to transform by, whatever its weight.
    const bool is_first_layer =
        std::holds_alternative<Kernels>(term.body) && !std::exchange(has_kernels, true);
    scale_by(best.point[k], term.factor);
    if (best.point[k] > 0 || is_first_layer) weighted.push_back(std::move(term));
  }
  Matrix<double> results =
      cross_fitted(std::ssize(nodes), given.n_outputs(), [&](const std::vector<Index>& part) {
        return weighted_sum(
            held_out.scores,
            stacking_weights(stack.loss, take(held_out, part), stack.prior, best.point).point);
      });
  if (is_softmax) softmax_rows(1, results);
  return {best.point, std::move(weighted), std::move(held_out),
          HeldOut{std::move(nodes), std::move(results)}};
}

Matrix<double> add_scores(const Job& job, const Stack& stack, std::span<const double> weights,
                          const Problem& problem, bool needs_teacher, Matrix<double>& logits) {
  needs_teacher = needs_teacher || weight_on(Evidence::graph, stack, weights) > 0;
  Matrix<double> teacher;
  for (std::size_t k = 0; k < stack.learners.size(); ++k) {
    if (stack.learners[k].yields_term || (weights[k] == 0 && !(k == 0 && needs_teacher))) continue;
    Matrix<double> scores =
        stack.learners[k].fit(job, {problem.rows, problem.targets, teacher}).scores;
    parallel_rows(logits.rows(), logits.cols(),
                  [&](Index i) { axpy<double>(weights[k], scores.row(i), logits.row(i)); });
    if (k == 0) teacher = std::move(scores);
  }
  return teacher;
}

GroupFit stack_labeled_rows(const Job& job, const Recipe& recipe, const MappedRows& rows,
                            const Targets& targets) {
  const std::vector<Index> labeled = labeled_rows(targets);
  Targets known = take(targets, labeled);
  const Term units = divide_by_units(known);
  const Nodes nodes = merge_copies(SelectedRows(rows.features(), labeled));
  const std::vector<Index> first_rows = take(labeled, nodes.first_row);
  const Targets given = node_targets(nodes, known, job.options.class_weight);
  Stacked stacked = fit_stack(job, make_stack(recipe, rows.map(), known, given),
                              {SelectedRows(rows.inputs(), first_rows)}, given,
                              stacking_folds(job, given, recipe.max_held_out));

  const auto restore = [&](std::span<double> outputs) {
    std::ranges::transform(outputs, units.factor, outputs.begin(), std::multiplies());
  };
  for (Term& term : stacked.terms) restore(term.factor);
  stacked.terms.push_back({.name = units.name, .bias = units.bias});
  for (Index i = 0; i < stacked.held_out.results.rows(); ++i) {
    restore(stacked.held_out.results.row(i));
    axpy<double>(1, units.bias, stacked.held_out.results.row(i));
  }
  GroupFit fit;
  fit.predictor.terms = std::move(stacked.terms);
  fit.results.held_out = {take(first_rows, stacked.held_out.rows),
                          std::move(stacked.held_out.results)};
  return fit;
}

}  // namespace ulmus

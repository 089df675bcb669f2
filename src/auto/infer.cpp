#include "auto/infer.hpp"

#include <cmath>

#include "auto/class_priors.hpp"
#include "auto/class_shift.hpp"
#include "auto/stack.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

// The folds are scored on a sample of the unlabelled nodes. Names test nothing, so none is in a
// fold.
Stacked stack_on_sample(const Job& job, const Stack& stack, const MappedRows& rows,
                        const NodeGraph& graph, const NamedLabels& labels, const Targets& given,
                        Index max_held_out) {
  const std::vector<Index> sample = labeled_and_sample(
      job, given, std::min(tuning::max_sampled_nodes, tuning::max_fold_scores / given.n_outputs()));
  const ClassTargets& classes = given.classes();
  const Targets hard{.kind = ClassTargets{classes.names, classes.type, classes.indices},
                     .provenance = given.provenance};
  Folds folds = stacking_folds(job, hiding(hard, take(graph.nodes.node_of, labels.name_rows())),
                               max_held_out);
  for (std::vector<Index>& fold : folds) fold = positions_in(sample, std::move(fold));
  const SelectedRows inputs(rows.inputs(), take(graph.nodes.first_row, sample));
  const Matrix<double> points = take(graph.points, sample);
  Stacked stacked =
      fit_stack(job, stack, {inputs, points, &graph.weights, sample}, take(given, sample), folds);
  stacked.held_out.rows = take(sample, stacked.held_out.rows);
  return stacked;
}

// Whether the held-out labels are likelier under the logits than under their overall shares, by
// more than the fitted weights would gain by chance.
bool is_informative(Matrix<double> logits, const Matrix<double>& truth) {
  constexpr double by_chance = 1;
  softmax_rows(1, logits);
  std::vector<double> sizes(truth.cols());
  double gain = 0;
  for (Index i = 0; i < truth.rows(); ++i) {
    for (Index k = 0; k < truth.cols(); ++k) {
      sizes[k] += truth(i, k);
      if (truth(i, k) > 0) gain += truth(i, k) * std::log(std::max(logits(i, k), 1e-9));
    }
  }
  for (const double size : sizes) gain -= size > 0 ? size * std::log(size / sum(sizes)) : 0;
  return gain > by_chance;
}

// Whether the stack is clearly right more often than the best that the labelled rows give alone:
// any one such learner, or their part of the stack.
bool graph_wins(const Job& job, const Targets& given, const Stack& stack, const Stacked& stacked) {
  const std::vector<Index>& nodes = stacked.held_out.rows;
  const ScoreList& scores = stacked.of_learners.scores;
  if (nodes.empty()) return false;
  std::vector<double> supervised = stacked.weights;
  ScoreList rivals(1);
  for (std::size_t k = 0; k < scores.size(); ++k) {
    if (stack.evidence[k] == Evidence::graph) {
      supervised[k] = 0;
    } else {
      rivals.push_back(scores[k]);
    }
  }
  rivals[0] = weighted_sum(scores, supervised);
  const Matrix<double> best = std::ranges::min(
      rivals, {}, [&](const Matrix<double>& rival) { return count_errors(given, nodes, rival); });
  Index n_gained = 0;
  Index n_lost = 0;
  for (Index i = 0; i < std::ssize(nodes); ++i) {
    const std::int32_t label = given.classes().indices[nodes[i]];
    const bool with = argmax(stacked.held_out.results.row(i)) == label;
    if (with != (argmax(best.row(i)) == label)) ++(with ? n_gained : n_lost);
  }
  job.detail("Of {} held-out labels, the graph gains {} and loses {}.", nodes.size(), n_gained,
             n_lost);
  return wins_clearly(n_gained, n_lost);
}

void add_to_rows(const std::vector<double>& shift, Matrix<double>& logits) {
  for (Index i = 0; i < logits.rows(); ++i) axpy<double>(1, shift, logits.row(i));
}

// Weights say what each class is to count for, and leave no size to estimate.
bool is_unweighted(const Options& options, const Targets& targets) {
  return options.class_weight == ClassWeight::none &&
         (targets.weights.empty() ||
          std::ranges::min(targets.weights) == std::ranges::max(targets.weights));
}

// Of a sample of the unlabelled nodes, which is the same in every call.
std::vector<double> mean_probabilities(const Matrix<double>& logits, const Targets& given) {
  Matrix<double> sample = take(
      logits, Random(0, Stream::samples).sample(unlabeled_rows(given), tuning::max_shift_rows));
  if (sample.empty()) return std::vector<double>(logits.cols());
  softmax_rows(1, sample);
  return mean_row(MatrixRows<double>(sample));
}

// A part of the graph that no label reaches may be a class that nobody has named.
void flatten(const std::vector<Index>& unreached, Matrix<double>& logits) {
  for (const Index node : unreached) {
    center(logits.row(node));
    normalize(logits.row(node));
    scale_by(tuning::unreached_length, logits.row(node));
  }
}

}  // namespace

std::vector<Index> labeled_and_sample(const Job& job, const Targets& targets, Index n_others) {
  const std::vector<Index> others = unlabeled_rows(targets);
  Random random(job.options.seed, Stream::nodes);
  const Index n_left_out = std::max<Index>(std::ssize(others) - n_others, 0);
  return without(all_indices(targets.rows()), random.sample(others, n_left_out));
}

Inference infer(const Job& job, const Recipe& recipe, const MappedRows& rows,
                const NodeGraph& graph, const NamedLabels& labels) {
  const Refiner& refiner = recipe.refiner;
  Inference inference{node_targets(graph.nodes, labels.targets, job.options.class_weight)};
  const Targets& given = inference.given;
  const Stack stack = make_stack(recipe, rows.map(), labels.targets, given);
  Stacked stacked = stack_on_sample(job, stack, rows, graph, labels, given, recipe.max_held_out);
  const Matrix<double> held_logits = weighted_sum(stacked.of_learners.scores, stacked.weights);
  const bool informative = is_informative(held_logits, stacked.of_learners.truth);
  inference.results.graph_helps = graph_wins(job, given, stack, stacked) && informative;

  const SelectedRows inputs(rows.inputs(), graph.nodes.first_row);
  Matrix<double> logits = stacked.terms.empty() ? Matrix<double>(given.rows(), given.n_outputs())
                                                : term_outputs(job.context, stacked.terms, inputs);
  const bool keeps_terms = recipe.distiller == Distiller::terms;
  if (keeps_terms) inference.term_logits = logits;
  const double on_graph = graph_share(stack, stacked.weights);
  const bool trusts_graph =
      stack.evidence[0] == Evidence::graph && on_graph >= refiner.min_graph_share;
  std::vector<Index> unreached;
  if (const Matrix<double> propagated =
          add_scores(job, stack, stacked.weights, {{inputs, graph.points, &graph.weights}, given},
                     trusts_graph, logits);
      trusts_graph) {
    unreached = unreached_nodes(job, given, propagated);
  }

  // Scores that are no better than guessing say nothing about the sizes.
  const bool chosen = refiner.trusts_random_labels && (informative || held_logits.empty()) &&
                      look_chosen(given, held_logits, logits,
                                  weight_on(Evidence::class_sizes, stack, stacked.weights));
  const std::vector<double> stacked_mean = mean_probabilities(logits, given);
  std::vector<double> shift(given.n_outputs());
  if (job.options.class_prior) {
    shift = shift_to_prior(job, logits, graph.nodes, given);
  } else if (chosen && informative && refiner.estimates_sizes &&
             is_unweighted(job.options, labels.targets)) {
    job.note(
        "The labels do not look like a random sample, so the classes' sizes were estimated from "
        "all rows.");
    shift = class_shift(logits, graph.nodes, labels.targets, given);
    add_to_rows(shift, logits);
  }
  add_to_rows(shift, inference.term_logits);
  stacked.terms.push_back({.name = "shift", .bias = shift});

  const bool guesses_sizes = !refiner.trusts_random_labels || chosen || job.options.class_prior;
  if (refiner.runs_mbo && trusts_graph && guesses_sizes &&
      refine_classes(job, graph, given, on_graph, logits)) {
    // The result no longer rests on the terms.
    stacked.terms.clear();
    std::ranges::fill(inference.term_logits.flat(), 0);
  }
  flatten(unreached, logits);
  inference.results.refinement = mean_probabilities(logits, given);
  axpy<double>(-1, stacked_mean, inference.results.refinement);

  if (keeps_terms && on_graph > 0) {
    inference.remainder = logits;
    axpy<double>(-1, inference.term_logits.flat(), inference.remainder.flat());
  }
  inference.terms = std::move(stacked.terms);
  softmax_rows(1, logits);
  put_rows(stacked.held_out.results, stacked.held_out.rows, logits);
  inference.results.all = std::move(logits);
  inference.results.held_out = std::move(stacked.held_out);
  return inference;
}

}  // namespace ulmus

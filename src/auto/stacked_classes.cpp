#include "auto/stacked_classes.hpp"

#include <cmath>

#include "auto/stacking.hpp"
#include "core/arrays.hpp"
#include "core/class_weights.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// The shared factor is fitted as the weight of one more learner, the prior's own blend.
std::vector<double> stack_weights(const Stack& stack, ScoreList scores,
                                  const Matrix<double>& truth) {
  std::vector<double> prior = stack.prior_weights;
  std::vector<double> blend = prior;
  for (std::size_t k = 0; k < blend.size(); ++k)
    blend[k] *= stack.evidence[k] == Evidence::class_sizes
                    ? 0
                    : stack.factor_deviation / stack.prior_deviation;
  scores.push_back(weighted_sum(scores, blend));
  prior.push_back(0);
  std::vector<double> weights = fit_stacking_weights(scores, truth, prior, stack.prior_deviation);
  const double on_blend = weights.back();
  weights.pop_back();
  axpy<double>(on_blend, blend, weights);
  return weights;
}

// Whether the held-out labels are likelier under the logits than under their own overall shares, by
// more than the fitted weights would gain by chance.
bool beats_guessing(Matrix<double> logits, const Matrix<double>& truth) {
  constexpr double by_chance = 1;
  softmax_rows(1, logits);
  std::vector<double> sizes(truth.cols());
  double gain = 0;
  for (Index i = 0; i < truth.rows(); ++i) {
    for (Index k = 0; k < truth.cols(); ++k) {
      sizes[k] += truth(i, k);
      gain += truth(i, k) * std::log(std::max(logits(i, k), 1e-9));
    }
  }
  for (const double size : sizes) gain -= size > 0 ? size * std::log(size / sum(sizes)) : 0;
  return gain > by_chance;
}

void report_stacking(const Job& job, const Targets& given, const Stack& stack,
                     const ScoreList& scores, const StackedClasses& stacked) {
  const std::vector<Index>& nodes = stacked.held_out_nodes;
  if (nodes.empty()) {
    job.note("With one label in each class, none can be held out to test the learners.");
    return;
  }
  std::vector<double> of_learners = stacked.weights;
  std::vector<double> supervised = stacked.weights;
  const auto n_right = [&](const Matrix<double>& own) {
    return own.rows() - count_errors(given, nodes, own);
  };
  Index without_graph = 0;
  for (std::size_t k = 0; k < scores.size(); ++k) {
    if (stack.evidence[k] == Evidence::class_sizes) of_learners[k] = 0;
    if (stack.evidence[k] == Evidence::graph) supervised[k] = 0;
    if (stack.evidence[k] == Evidence::labeled_rows)
      without_graph = std::max(without_graph, n_right(scores[k]));
  }
  without_graph = std::max(without_graph, n_right(weighted_sum(scores, supervised)));
  job.note("Stacking weights: {}.", weights_text(stack.names, of_learners));

  const Index with_graph = n_right(stacked.held_out);
  if (!stacked.beats_guessing) {
    job.note(
        "Nothing beats guessing: the {} held-out labels are predicted no better than by the "
        "classes' shares alone.",
        nodes.size());
  } else if (stack.learners.empty()) {
    job.note("Of {} held-out labels, {} are correct.", nodes.size(), with_graph);
  } else {
    job.note("The unlabelled rows {}: of {} held-out labels, {} are correct with them, {} without.",
             with_graph > without_graph ? "appear to help" : "show no gain", nodes.size(),
             with_graph, without_graph);
  }
}

}  // namespace

StackedClasses stack_classes(const Job& job, const Stack& stack, const RowSource& inputs,
                             const NodeLabels& labels, const Folds& folds, ScoreList scores) {
  TermFits fits;
  if (!stack.term_learners.empty()) {
    const Targets weighted = class_weighted(job.options.class_weight, labels.targets);
    const LabeledNodes labeled(inputs, labels.nodes, weighted,
                               one_hot(weighted.classes(), labeled_rows(weighted)));
    fits = fit_terms(job, stack.term_learners, labeled, folds);
    scores.insert(scores.end(), fits.held_out.begin(), fits.held_out.end());
  }
  std::vector<Index> nodes;
  for (const std::vector<Index>& fold : folds) nodes.insert(nodes.end(), fold.begin(), fold.end());
  const Matrix<double> truth = soft_labels(labels.given.classes(), nodes);
  const std::vector<double> weights = stack_weights(stack, scores, truth);
  StackedClasses stacked{
      weights,
      weighted_terms(std::move(fits.terms), std::span(weights).subspan(stack.learners.size())),
      std::move(nodes), weighted_sum(scores, weights)};
  stacked.beats_guessing = beats_guessing(stacked.held_out, truth);
  report_stacking(job, labels.given, stack, scores, stacked);
  return stacked;
}

}  // namespace ulmus

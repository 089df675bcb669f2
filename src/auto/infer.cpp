#include "auto/infer.hpp"

#include <span>

#include "auto/class_priors.hpp"
#include "auto/stack.hpp"
#include "auto/stacking.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/normalization.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// The first of the inner folds, as far as they hold enough labels.
std::vector<std::vector<Index>> stacking_folds(const Job& job, const Targets& given) {
  std::vector<std::vector<Index>> folds = inner_folds(given, job.options.seed);
  std::size_t count = 0;
  for (Index held = 0; count < folds.size() && held < tuning::enough_held_out; ++count)
    held += std::ssize(folds[count]);
  folds.resize(count);
  return folds;
}

// Each learner's out-of-fold scores for labelled nodes. The folds run on a sample of the nodes.
OutOfFold held_out_scores(const Job& job, const Workspace& workspace, const Targets& given) {
  const std::vector<Index> nodes = sampled_nodes(job, given);
  const Matrix<double> points = take(workspace.points(), nodes);
  const Targets sample = take(given, nodes);
  const Stack stack = make_stack(workspace.graph(), nodes, points, given.n_outputs());
  OutOfFold result = out_of_fold(job, stack.learners, sample, stacking_folds(job, sample));
  result.rows = take(nodes, result.rows);
  return result;
}

void report_stacking(const Job& job, const Targets& given, const Stack& stack,
                     const OutOfFold& held_out, std::span<const double> weights) {
  if (held_out.rows.empty()) {
    job.note("With one label in each class, none can be held out to test the graph.");
    return;
  }
  const auto n_right = [&](const Matrix<double>& scores) {
    return scores.rows() - count_errors(given, held_out.rows, scores);
  };
  const Index stacked = n_right(weighted_sum(held_out.scores, weights));
  Index supervised = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (stack.evidence[k] == Evidence::labeled_rows)
      supervised = std::max(supervised, n_right(held_out.scores[k]));
  }
  job.note(
      "Stacking weights: {:.0f}% on the graph-based learners, the rest on the supervised ones.",
      100 * graph_share(stack, weights));
  job.note("The unlabelled rows {}: of {} held-out labels, {} are correct with them, {} without.",
           stacked > supervised ? "appear to help" : "show no gain", held_out.rows.size(), stacked,
           supervised);
}

}  // namespace

std::vector<Index> sampled_nodes(const Job& job, const Targets& given) {
  const std::vector<Index> others = unlabeled_rows(given);
  Random random(job.options.seed, Stream::nodes);
  const Index n_left_out = std::max<Index>(std::ssize(others) - tuning::enough_nodes, 0);
  return without(all_indices(given.rows()),
                 take(others, random.sample(std::ssize(others), n_left_out)));
}

Inference infer(const Job& job, const Workspace& workspace, const Targets& targets) {
  const NodeGraph& graph = workspace.graph();
  Targets given = node_targets(graph.nodes, targets, job.options.class_weight);
  const Stack stack =
      make_stack(graph, all_indices(given.rows()), workspace.points(), given.n_outputs());

  const OutOfFold held_out = held_out_scores(job, workspace, given);
  const std::vector<double> weights =
      fit_stacking_weights(held_out.scores, one_hot(given.classes(), held_out.rows),
                           stack.prior_weights, stack.prior_deviation);
  report_stacking(job, given, stack, held_out, weights);

  const ScoreList scores = all_scores(job, stack.learners, given);
  Matrix<double> logits =
      refine_classes(job, graph, given, weighted_sum(scores, weights), graph_share(stack, weights));
  put_rows(weighted_sum(held_out.scores, weights), held_out.rows, logits);
  for (const Index node : unreached_nodes(job, given, scores[laplace_position])) {
    normalize(logits.row(node));
    scale_by(tuning::unreached_length, logits.row(node));
  }
  softmax_rows(1, logits);
  return {std::move(given), std::move(logits)};
}

}  // namespace ulmus

#include "auto/infer.hpp"

#include <span>

#include "auto/class_priors.hpp"
#include "auto/class_shift.hpp"
#include "auto/stacked_classes.hpp"
#include "auto/stacking.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// The out-of-fold scores of the learners that need the workspace. They run on a sample of its
// nodes.
ScoreList held_out_scores(const Job& job, const Workspace& workspace, const Targets& given,
                          const Folds& folds, const Omitted& omitted) {
  const std::vector<Index> nodes = sampled_nodes(
      job, given, std::min(tuning::max_sampled_nodes, tuning::max_fold_scores / given.n_outputs()));
  const Matrix<double> points = take(workspace.points(), nodes);
  const GraphNodes graph{workspace.graph(), nodes, points};
  const Stack stack = make_stack(workspace.rows().map(), &graph, given, omitted);
  return out_of_fold(job, stack.learners, take(given, nodes), fold_positions(folds, nodes)).scores;
}

// Adds the learners' weighted scores to the logits. Returns the nodes that no label reaches, if it
// `seeks_unreached`.
std::vector<Index> add_scores(const Job& job, const Stack& stack, std::span<const double> weights,
                              const Targets& given, bool seeks_unreached, Matrix<double>& logits) {
  ScoreList of_graph;
  for (std::size_t k = 0; k < stack.learners.size(); ++k) {
    const bool uses_graph = stack.evidence[k] == Evidence::graph;
    if (weights[k] == 0 && !uses_graph) continue;
    Matrix<double> scores = stack.learners[k]->scores(job, given, of_graph);
    parallel_rows(logits.rows(), logits.cols(),
                  [&](Index i) { axpy<double>(weights[k], scores.row(i), logits.row(i)); });
    if (uses_graph) of_graph.push_back(std::move(scores));
  }
  if (!seeks_unreached) return {};
  return unreached_nodes(job, given, of_graph[laplace_position]);
}

// The nodes' classes alone, less those that stand for class names.
Targets without_names(const Targets& given, const RowGroups& nodes, const Targets& targets) {
  const ClassTargets& own = given.classes();
  return hiding({ClassTargets{own.names, own.type, own.indices}},
                std::span(nodes.group_of).last(targets.n_names));
}

void add_to_rows(const std::vector<double>& shift, Matrix<double>& logits) {
  for (Index i = 0; i < logits.rows(); ++i) axpy<double>(1, shift, logits.row(i));
}

// Weights, and known sizes, say what each class is to count for.
bool estimates_sizes(const Options& options, const Targets& targets) {
  return !options.class_prior && options.class_weight == ClassWeight::none &&
         (targets.weights.empty() ||
          std::ranges::min(targets.weights) == std::ranges::max(targets.weights));
}

// Their part of the graph may be a class that nobody has named.
void flatten(const std::vector<Index>& unreached, Matrix<double>& logits) {
  for (const Index node : unreached) {
    center(logits.row(node));
    normalize(logits.row(node));
    scale_by(tuning::unreached_length, logits.row(node));
  }
}

}  // namespace

std::vector<Index> sampled_nodes(const Job& job, const Targets& given, Index n_others) {
  const std::vector<Index> others = unlabeled_rows(given);
  Random random(job.options.seed, Stream::nodes);
  const Index n_left_out = std::max<Index>(std::ssize(others) - n_others, 0);
  return without(all_indices(given.rows()),
                 take(others, random.sample(std::ssize(others), n_left_out)));
}

Inference infer(const Job& job, const Workspace& workspace, const Targets& targets,
                const Omitted& omitted) {
  const NodeGraph& graph = workspace.graph();
  const MappedRows& rows = workspace.rows();
  Targets given = node_targets(graph.nodes, targets, job.options.class_weight);
  const std::vector<Index> all = all_indices(given.rows());
  const GraphNodes whole{graph, all, workspace.points()};
  const Stack stack = make_stack(rows.map(), &whole, given, omitted);
  const Folds folds = stacking_folds(job, without_names(given, graph.nodes, targets));
  StackedClasses stacked =
      stack_classes(job, stack, rows.inputs(), {graph.nodes, targets, given}, folds,
                    held_out_scores(job, workspace, given, folds, omitted));
  const double on_graph = graph_share(stack, stacked.weights);

  const bool is_table = rows.map().table.has_value();
  Matrix<double> term_logits(is_table ? given.rows() : 0, given.n_outputs());
  if (!stacked.terms.empty()) {
    term_logits = term_outputs(job.context, stacked.terms,
                               SelectedRows(rows.inputs(), graph.nodes.first_row));
  }
  Matrix<double> logits = is_table ? term_logits : Matrix<double>(given.rows(), given.n_outputs());
  const bool trusts_graph =
      on_graph >= (is_table ? tuning::trusted_graph_share : 0) && !omitted.contains("graph");
  std::vector<Index> unreached;
  if (on_graph > 0 || !is_table)
    unreached = add_scores(job, stack, stacked.weights, given, trusts_graph, logits);

  // Scores that are no better than guessing say nothing about the sizes.
  const bool chosen = is_table && (stacked.beats_guessing || folds.empty()) &&
                      look_chosen(given, stacked.held_out, logits,
                                  weight_on(Evidence::class_sizes, stack, stacked.weights));
  std::vector<double> shift(given.n_outputs());
  if (job.options.class_prior) {
    shift = shift_to_prior(job, logits, graph.nodes, given);
  } else if (chosen && stacked.beats_guessing && estimates_sizes(job.options, targets) &&
             !omitted.contains("class sizes")) {
    job.note(
        "The labels do not look like a random sample, so the classes' sizes were estimated from "
        "all rows.");
    shift = class_shift(logits, graph.nodes, targets, given);
    add_to_rows(shift, logits);
  }
  add_to_rows(shift, term_logits);
  stacked.terms.push_back({.name = "shift", .bias = shift});

  // MBO guesses at the sizes, which a table's random labels tell better.
  const bool may_refine = trusts_graph && (!is_table || chosen || job.options.class_prior);
  if (may_refine && !omitted.contains("mbo") &&
      refine_classes(job, graph, given, on_graph, logits)) {
    // The result no longer rests on the terms.
    stacked.terms.clear();
    std::ranges::fill(term_logits.flat(), 0);
  }
  flatten(unreached, logits);

  Inference inference{std::move(given), is_table ? logits : std::exchange(logits, {}),
                      stacked.held_out_nodes, stacked.graph_helps};
  softmax_rows(1, inference.probabilities);
  put_rows(stacked.tested, stacked.held_out_nodes, inference.probabilities);
  if (!is_table) return inference;
  axpy<double>(-1, term_logits.flat(), logits.flat());
  if (on_graph > 0) inference.remainder = std::move(logits);
  inference.terms = std::move(stacked.terms);
  inference.term_logits = std::move(term_logits);
  return inference;
}

}  // namespace ulmus

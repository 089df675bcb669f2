#include "auto/automatic.hpp"

#include <vector>

#include "auto/copies.hpp"
#include "auto/infer.hpp"
#include "auto/stacked_classes.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/options.hpp"
#include "features/views.hpp"
#include "learners/elm/elm_learner.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

Predictor distilled_networks(const Job& job, const Workspace& workspace,
                             const Inference& inference) {
  const std::vector<Index> sample = sampled_nodes(job, inference.given, tuning::max_sampled_nodes);
  const std::vector<std::int32_t> given = take(inference.given.classes().indices, sample);
  // The networks learn the inferred classes, and the given labels that nothing overrules.
  Matrix<double> probabilities = take(inference.probabilities, sample);
  ClassTargets inferred = highest_classes(probabilities, inference.given.classes());
  for (Index i = 0; i < probabilities.rows(); ++i) {
    const std::span<double> row = probabilities.row(i);
    if (given[i] == unlabeled ||
        largest_of(row) >= std::max(0.5, tuning::overruling_odds * row[given[i]])) {
      continue;
    }
    inferred.indices[i] = given[i];
    std::ranges::fill(row, 0);
    row[given[i]] = 1;
  }
  inferred.soft = std::move(probabilities);

  const RowGroups& nodes = workspace.graph().nodes;
  const SelectedRows inputs(workspace.rows().inputs(), take(nodes.first_row, sample));
  const ElmLearner learner({inputs},
                           automatic_plan(job.options, std::ssize(nodes.group_of), true).shapes,
                           ElmLearner::Validation::for_choices);
  return learner.fit(job, {std::move(inferred)}).predictor;
}

// Adds a term that fits the remainder, and gives the unlabelled nodes the probabilities of the
// result.
void complete_terms(const Job& job, const Workspace& workspace, Inference& inference) {
  const SelectedRows inputs(workspace.rows().inputs(), workspace.graph().nodes.first_row);
  const std::vector<double> ones(inputs.rows(), 1);
  Random random(job.options.seed, Stream::neurons);
  Term term =
      fit_kernel_elm(job.context, {inputs, inference.remainder, ones},
                     input_columns(workspace.rows().map()), tuning::distilled_kernel, random);
  term.name = "graph";
  Matrix<double> logits = term_outputs(job.context, {&term, 1}, inputs);
  axpy<double>(1, inference.term_logits.flat(), logits.flat());
  softmax_rows(1, logits);
  const std::vector<Index> open = unlabeled_rows(inference.given);
  put_rows(take(logits, open), open, inference.probabilities);
  inference.terms.push_back(std::move(term));
}

// The share of the probability that a node's remainder moves between classes, on average.
double moved_by_remainder(const Inference& inference) {
  const std::vector<Index> open = unlabeled_rows(inference.given);
  Matrix<double> changes = take(inference.term_logits, open);
  softmax_rows(1, changes);
  axpy<double>(-1, take(inference.probabilities, open).flat(), changes.flat());
  for (double& change : changes.flat()) change = std::max(change, 0.0);
  return sum(changes.flat()) * ratio(1, changes.rows());
}

Trained tested(const Workspace& workspace, const Inference& inference) {
  Trained trained{.graph_helps = inference.graph_helps};
  trained.held_out = {take(workspace.graph().nodes.first_row, inference.held_out_nodes),
                      take(inference.probabilities, inference.held_out_nodes)};
  return trained;
}

}  // namespace

NetworkPlan automatic_plan(const Options& options, Index n_rows, bool inferred) {
  if (!inferred) {
    const Index n_hidden =
        std::clamp(n_rows / tuning::supervised_rows_per_neuron, tuning::supervised_min_neurons,
                   tuning::supervised_max_neurons);
    return {{layer_shape(options, {Activation::rbf, n_hidden})}, tuning::supervised_components};
  }
  // Narrow neurons follow the classes' shapes, and wide ones reach between the rows.
  NetworkPlan plan{{layer_shape(options, {Activation::normalized_rbf, tuning::distilled_neurons})},
                   kept_components};
  if (!options.activation && options.ensemble == Ensemble::none) {
    plan.shapes.push_back(layer_shape(options, {Activation::rbf, tuning::distilled_neurons}));
  }
  return plan;
}

Trained fit_automatic(const Job& job, const Workspace& workspace, const Targets& targets,
                      const Omitted& omitted) {
  Inference inference = infer(job, workspace, targets, omitted);
  Trained trained = tested(workspace, inference);
  if (workspace.rows().map().table && !shapes_network(job.options)) {
    if (!inference.remainder.empty()) complete_terms(job, workspace, inference);
    trained.predictor.terms = std::move(inference.terms);
  } else if (!omitted.contains("networks")) {
    trained.predictor = distilled_networks(job, workspace, inference);
  }
  if (unlabeled_rows(inference.given).empty())
    job.note("Every unlabelled row is a copy of a labelled one, and follows its labels.");
  trained.transduction =
      row_probabilities(inference.probabilities, workspace.graph().nodes, targets);
  return trained;
}

bool is_large_table(const Options& options, const InputMap& map, const Targets& targets) {
  return map.table && !shapes_network(options) &&
         std::ssize(unlabeled_rows(targets)) > tuning::max_sampled_nodes;
}

Trained fit_large_table(const Job& job, const Samples& samples, const InputMap& map,
                        const Targets& targets, const Omitted& omitted) {
  const std::vector<Index> sample = sampled_nodes(job, targets, tuning::max_sampled_nodes);
  const Workspace workspace(job, samples, map, sample, nullptr, targets.n_outputs());
  Inference inference = infer(job, workspace, take(targets, sample), omitted);
  if (!inference.remainder.empty() && moved_by_remainder(inference) > tuning::negligible_remainder)
    complete_terms(job, workspace, inference);
  Trained trained = tested(workspace, inference);
  trained.predictor.terms = std::move(inference.terms);

  const MappedRows& rows = workspace.rows();
  const RowGroups nodes = group_identical_rows(rows.features());
  Matrix<double> probabilities = term_outputs(job.context, trained.predictor.terms,
                                              SelectedRows(rows.inputs(), nodes.first_row));
  softmax_rows(1, probabilities);
  const std::vector<Index> labeled = labeled_rows(inference.given);
  put_rows(take(inference.probabilities, labeled),
           take(nodes.group_of, take(workspace.graph().nodes.first_row, labeled)), probabilities);
  trained.transduction = row_probabilities(probabilities, nodes, targets);
  return trained;
}

Trained fit_labeled_table(const Job& job, const MappedRows& rows, const Targets& targets,
                          const Omitted& omitted) {
  const RowGroups nodes = group_identical_rows(rows.features());
  const Targets given = node_targets(nodes, targets, job.options.class_weight);
  StackedClasses stacked =
      stack_classes(job, make_stack(rows.map(), nullptr, given, omitted), rows.inputs(),
                    {nodes, targets, given}, stacking_folds(job, given), {});
  Trained trained;
  trained.held_out = {take(nodes.first_row, stacked.held_out_nodes), std::move(stacked.tested)};
  trained.predictor.terms = std::move(stacked.terms);
  return trained;
}

}  // namespace ulmus

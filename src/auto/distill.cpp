#include "auto/distill.hpp"

#include <vector>

#include "auto/copies.hpp"
#include "auto/infer.hpp"
#include "auto/tuned_learners.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// The networks learn the inferred classes, and the given labels that nothing overrules.
Predictor distilled_networks(const Job& job, const Elm& elm, const RowSource& nodes,
                             const Inference& inference) {
  const std::vector<Index> sample =
      labeled_and_sample(job, inference.given, tuning::max_sampled_nodes);
  const std::vector<std::int32_t> given = take(inference.given.classes().indices, sample);
  Matrix<double> probabilities = take(inference.results.all, sample);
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
  return fit_elm(job, elm, {SelectedRows(nodes, sample)}, {std::move(inferred)}).predictor;
}

// The share of the probability that a node's remainder moves between classes, on average.
double moved_by_remainder(const Inference& inference) {
  const std::vector<Index> open = unlabeled_rows(inference.given);
  Matrix<double> changes = take(inference.term_logits, open);
  softmax_rows(1, changes);
  axpy<double>(-1, take(inference.results.all, open).flat(), changes.flat());
  for (double& change : changes.flat()) change = std::max(change, 0.0);
  return sum(changes.flat()) * ratio(1, changes.rows());
}

// Adds a term that fits the remainder, and gives the unlabelled nodes the probabilities of the sum.
void complete_terms(const Job& job, const InputMap& map, const RowSource& nodes,
                    Inference& inference) {
  const std::vector<double> ones(nodes.rows(), 1);
  Random random(job.options.seed, Stream::neurons);
  KernelElmOptions options = tuning::distilled_kernel;
  options.precision = job.options.precision;
  Term term = fit_kernel_elm(job.context, {nodes, inference.remainder, ones}, input_columns(map),
                             options, random);
  term.name = "graph";
  Matrix<double> logits = term_outputs(job.context, {&term, 1}, nodes);
  axpy<double>(1, inference.term_logits.flat(), logits.flat());
  softmax_rows(1, logits);
  const std::vector<Index> open = unlabeled_rows(inference.given);
  put_rows(take(logits, open), open, inference.results.all);
  inference.terms.push_back(std::move(term));
}

Predictor distilled(const Job& job, const Recipe& recipe, const MappedRows& rows,
                    const NodeGraph& graph, Inference& inference) {
  const SelectedRows nodes(rows.inputs(), graph.nodes.first_row);
  if (recipe.distiller == Distiller::networks)
    return distilled_networks(job, recipe.elm, nodes, inference);
  if (recipe.distiller == Distiller::none)
    return {{Term{.bias = std::vector<double>(inference.given.n_outputs())}}};
  if (!inference.remainder.empty() && moved_by_remainder(inference) >= recipe.min_remainder)
    complete_terms(job, rows.map(), nodes, inference);
  return {std::move(inference.terms)};
}

// Where the graph has only a sample of the rows, the model gives every unlabelled node its result.
Matrix<double> predicted_rows(const Job& job, const Predictor& predictor, const MappedRows& rows,
                              const Targets& targets, const NodeGraph& graph,
                              const Inference& inference) {
  const Nodes nodes = merge_copies(rows.features());
  Matrix<double> probabilities =
      predictor_outputs(job.context, predictor, SelectedRows(rows.inputs(), nodes.first_row));
  softmax_rows(predictor.inverse_temperature, probabilities);
  const std::vector<Index> labeled = labeled_rows(inference.given);
  put_rows(take(inference.results.all, labeled),
           take(nodes.node_of, take(graph.nodes.first_row, labeled)), probabilities);
  return row_probabilities(probabilities, nodes, targets);
}

}  // namespace

GroupFit infer_and_distill(const Job& job, const Recipe& recipe, const Workspace& workspace,
                           const NamedLabels& labels) {
  const MappedRows& rows = workspace.rows();
  const Targets& targets = labels.targets;
  const std::vector<Index> chosen = labeled_and_sample(job, targets, recipe.max_unlabeled);
  std::optional<NodeGraph> of_sample;
  if (std::ssize(chosen) < targets.rows())
    of_sample = workspace.graph_of(job, chosen, targets.n_outputs());
  const NodeGraph& graph = of_sample ? *of_sample : workspace.graph(job, targets.n_outputs());

  Inference inference = infer(job, recipe, rows, graph, {take(targets, chosen), labels.names});
  GroupFit fit{distilled(job, recipe, rows, graph, inference)};
  fit.results.has_only_copies = !of_sample && unlabeled_rows(inference.given).empty();
  const HeldOut& held_out = inference.results.held_out;
  fit.results.held_out = {take(graph.nodes.first_row, held_out.rows), held_out.results};
  fit.results.all = of_sample ? predicted_rows(job, fit.predictor, rows, targets, graph, inference)
                              : row_probabilities(inference.results.all, graph.nodes, targets);
  fit.results.is_inferred = true;
  fit.results.graph_helps = inference.results.graph_helps;
  fit.results.refinement = std::move(inference.results.refinement);
  return fit;
}

}  // namespace ulmus

#include <vector>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "graph/row_graph.hpp"
#include "learners/laplace.hpp"
#include "linalg/normalization.hpp"
#include "papers/methods.hpp"
#include "trust/calibration.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// The default smoothness, 0.1, gives a label the weight 1/3.
Learner propagation_with(double smoothness) {
  const PropagationOptions options{.label_weight = 1 / (30 * std::max(smoothness, 1e-8)),
                                   .decay = 0.01};
  return transductive_learner([options](const Job& job, const Problem& problem) {
    return laplace_scores(job, problem, options);
  });
}

struct PropagationTrial {
  double smoothness;
  Index n_errors;
  double inverse_temperature;
  HeldOut held_out;
};

PropagationTrial best_smoothness(const Job& job, const NodeRows& rows, const Targets& given) {
  const auto folds = inner_folds(given, job.options.seed);
  std::vector<PropagationTrial> trials;
  for (const double smoothness : job.options.smoothness) {
    const Learner learner = propagation_with(smoothness);
    auto [nodes, scores, no_terms] = cross_validate(job, {&learner, 1}, rows, given, folds);
    const Index n_errors = count_errors(given, nodes, scores[0]);
    const double inverse_temperature = fit_inverse_temperature(
        scores[0], one_hot(given.classes(), nodes), laplace_inverse_temperature);
    softmax_rows(inverse_temperature, scores[0]);
    trials.push_back(
        {smoothness, n_errors, inverse_temperature, HeldOut{nodes, std::move(scores[0])}});
  }
  PropagationTrial best = std::ranges::min(trials, {}, &PropagationTrial::n_errors);
  if (trials.size() > 1) job.note("Chose {}.", option("smoothness", number_text(best.smoothness)));
  return best;
}

}  // namespace

GroupFit fit_propagated_elm(const Job& job, const MappedRows& rows, const RowSource& network_inputs,
                            const Targets& targets, const SparseMatrix* given) {
  const NodeGraph graph =
      node_graph(job, rows, all_indices(targets.rows()), given, targets.n_outputs());
  const Targets labels = node_targets(graph.nodes, targets, job.options.class_weight);
  const SelectedRows inputs(network_inputs, graph.nodes.first_row);
  const NodeRows nodes{.inputs = inputs, .graph = &graph.weights};
  const PropagationTrial trial = best_smoothness(job, nodes, labels);
  Matrix<double> probabilities =
      propagation_with(trial.smoothness).fit(job, {nodes, labels}).scores;
  const std::vector<Index> unreached = unreached_nodes(job, labels, probabilities);

  ClassTargets inferred = highest_classes(probabilities, labels.classes());
  // Where the graph says nothing, as among rows that are all equal, the labels stand.
  for (const Index node : labeled_rows(labels)) {
    if (inferred.indices[node] == unlabeled)
      inferred.indices[node] = labels.classes().indices[node];
  }
  softmax_rows(trial.inverse_temperature, probabilities);
  inferred.soft = probabilities;
  GroupFit fit = fit_elm(job, named_elm(job.options), {inputs}, {std::move(inferred)});

  // Rows that no label reaches take the network's guess, held close to uniform.
  constexpr double guess_inverse_temperature = 0.1;
  Matrix<double> guesses =
      predictor_outputs(job.context, fit.predictor, SelectedRows(inputs, unreached));
  softmax_rows(guess_inverse_temperature, guesses);
  put_rows(guesses, unreached, probabilities);
  fit.results.held_out = {take(graph.nodes.first_row, trial.held_out.rows), trial.held_out.results};
  fit.results.all = take(probabilities, graph.nodes.node_of);
  fit.results.is_inferred = true;
  return fit;
}

}  // namespace ulmus

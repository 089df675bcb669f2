#include "auto/automatic.hpp"

#include <vector>

#include "auto/infer.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/views.hpp"
#include "learners/elm/elm_learner.hpp"
#include "trust/label_review.hpp"

namespace ulmus {

NetworkPlan automatic_plan(const Options& options, Index n_rows, bool inferred) {
  if (!inferred) {
    const Index n_hidden =
        std::clamp(n_rows / tuning::supervised_rows_per_neuron, tuning::supervised_fewest_neurons,
                   tuning::supervised_most_neurons);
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

Trained fit_automatic(const Job& job, const Workspace& workspace, const Targets& targets) {
  const auto [given, probabilities] = infer(job, workspace, targets);

  // The networks learn the inferred classes, and the given labels that nothing contradicts.
  ClassTargets inferred = highest_classes(probabilities, given.classes());
  inferred.soft = probabilities;
  const std::vector<Index> kept =
      without(labeled_rows(given), contradicted_rows(given, probabilities));
  for (const Index node : kept) inferred.indices[node] = given.classes().indices[node];
  put_rows(one_hot(inferred, kept), kept, inferred.soft);

  const RowGroups& nodes = workspace.graph().nodes;
  const std::vector<Index> sample = sampled_nodes(job, given);
  const SelectedRows inputs(workspace.rows().inputs(), take(nodes.first_row, sample));
  const ElmLearner learner({inputs}, automatic_plan(job.options, targets.rows(), true).shapes);
  const Targets taught = take(Targets{std::move(inferred)}, sample);
  return {.predictor = learner.fit(job, taught).predictor,
          .transduction = take(probabilities, nodes.group_of)};
}

}  // namespace ulmus

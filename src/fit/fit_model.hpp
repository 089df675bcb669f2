// The one route from samples and labels in memory to a model, by way of each group of columns.
#pragma once

#include "fit/finish.hpp"
#include "fit/recipes.hpp"

namespace ulmus {

// A public function's rows and labels, once they are known to be sound.
struct FitInputs {
  Samples samples;  // Without the columns that the labels rule out.
  Targets targets;
  // Replaces the graph that the options would build.
  const SparseMatrix* graph = nullptr;
  const Sampling* sampling = nullptr;
};

// Leaves out the columns that only mark the labelled rows, their entities or their order, and warns
// of those that give the labels away.
FitInputs checked_inputs(const Job& job, const Samples& samples, Targets targets,
                         const SparseMatrix* graph);
FitInputs checked_inputs(const Job& job, const Samples& samples, const Labels& labels,
                         const SparseMatrix* graph);

// The targets with the entities, and the fair labels, that a fit would find. Warns if those leave
// many rows uncovered.
Targets surveyed_targets(const Job& job, const FitInputs& inputs, Workspaces& workspaces);

// The group's labels, with class names unless a given graph has no nodes for them.
NamedLabels group_labels(const Samples& group, const FitInputs& inputs);

struct FitRequest {
  // Whether results are wanted for all rows.
  bool labels_rows = false;
  RecipeEdit edit{};
  // Fits to the same rows may share these.
  Workspaces* workspaces = nullptr;
};

ModelFit fit_model(const Job& job, const FitInputs& inputs, const FitRequest& request = {});

}  // namespace ulmus

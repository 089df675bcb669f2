// Picks the method that the options name, and makes a model of its result.
#pragma once

#include "auto/stages.hpp"
#include "auto/workspaces.hpp"
#include "model/model_data.hpp"

namespace ulmus {

// Whether `auto` has classes to infer, and so needs a Workspace.
bool infers_classes(const Options& options, const Targets& targets);

struct GroupFit {
  ModelData model;
  // Each row's probabilities, where the fit inferred them, or else the model's results if those
  // were asked for. A labelled row's are from the other labels, if known.
  Matrix<double> results{};
  bool is_inferred = false;
  HeldOut held_out{};
  bool graph_helps = false;
};

// Fits all the columns of `samples` together, to usable targets.
GroupFit fit_group(const Job& job, const Samples& samples, const Targets& targets,
                   const SparseMatrix* graph, bool labels_rows, const Omitted& omitted,
                   Workspaces& workspaces);

}  // namespace ulmus

// Picks the method that the options name, and makes a model of its result.
#pragma once

#include "auto/fusion.hpp"
#include "auto/stages.hpp"
#include "model/model_data.hpp"

namespace ulmus {

// Whether `auto` has classes to infer, and so needs a Workspace.
bool infers_classes(const Options& options, const Targets& targets);

// What a fit is to give besides its model.
struct Wanted {
  bool results = false;
  bool held_out = false;
};

struct GroupFit {
  ModelData model;
  // Each row's probabilities or values. A labelled row's are from the other labels, if known.
  Matrix<double> results{};
  HeldOut held_out{};
};

// Fits all the columns of `samples` together, to usable targets.
GroupFit fit_group(const Job& job, const Samples& samples, const Targets& targets,
                   const SparseMatrix* graph, Wanted wanted, const Omitted& omitted);

}  // namespace ulmus

// Picks the method that the options name, and makes a model of its result.
#pragma once

#include "auto/stages.hpp"
#include "core/job.hpp"
#include "core/targets.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

// Whether `auto` has classes to infer, and so needs a Workspace.
bool infers_classes(const Options& options, const Targets& targets);

// label() on usable targets, without its summary, which goes to the job. Unless `labels_rows` is
// set, only the model is filled in.
Labeling train(const Job& job, const Samples& samples, const Targets& targets,
               const SparseMatrix* graph, bool labels_rows, const Omitted& omitted = {});

}  // namespace ulmus

// From samples and labels to a model, by way of each group of columns.
#pragma once

#include "auto/stages.hpp"
#include "core/job.hpp"
#include "core/targets.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

// label() without its summary, which goes to the job. Unless `labels_rows` is set, only the model
// is filled in.
Labeling train(const Job& job, const Samples& samples, const Targets& targets,
               const SparseMatrix* graph, bool labels_rows, const Omitted& omitted = {});

}  // namespace ulmus

// From samples and labels to a model, by way of each group of columns.
#pragma once

#include "auto/stages.hpp"
#include "auto/workspaces.hpp"
#include "core/job.hpp"
#include "core/targets.hpp"
#include "trust/held_out.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

struct Training {
  Model model;
  Targets given;  // In the model's classes.
  // As GroupFit has these three.
  Matrix<double> results;
  bool is_inferred;
  HeldOut held_out;

  // The unlabelled rows' probabilities, if the fit inferred them.
  Matrix<double> inferred() const;
};

// With `labels_rows`, there are results for all rows. Fits to the same rows may share `workspaces`.
Training train(const Job& job, const Samples& samples, const Targets& targets,
               const SparseMatrix* graph, bool labels_rows, const Omitted& omitted = {},
               Workspaces* workspaces = nullptr);

// The results with the given labels put back, and without a summary.
Labeling labeling_of(Training training);

// The arguments of a public function, once they are known to be sound.
struct Checked {
  Samples samples;  // Without dates that only mirror the labels' order.
  Targets targets;
};

Checked checked_inputs(const Job& job, const Samples& samples, const Labels& labels,
                       const SparseMatrix* graph);

}  // namespace ulmus

// The score against the number of labels, from fits to fewer.
#pragma once

#include <array>
#include <vector>

#include "auto/workspace.hpp"

namespace ulmus {

struct CurvePoint {
  Index n_labels;
  // The accuracy, the micro F1 or the RMSE on labels that were not used, with its 95% interval.
  double score;
  std::array<double, 2> interval;
};

// From a fifth, two fifths and four fifths of the labels, as far as every class keeps one. Only
// fair labels are scored. Empty if those are too few, or if the labels have an order.
std::vector<CurvePoint> learning_curve(const Job& job, const Samples& samples, const Targets& given,
                                       const SparseMatrix* graph, Workspaces& workspaces);

}  // namespace ulmus

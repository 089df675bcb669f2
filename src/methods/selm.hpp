// The semi-supervised ELM: output weights that fit the labels and vary little along the graph.
#pragma once

#include "methods/job.hpp"

namespace ulmus {

// With H the hidden outputs, J the labelled rows' weights and L the Laplacian,
//
//   paper      B = ((J + lambda L') H)^+ J T                      (L1-graph paper, Eq. 29);
//   objective  (H'JH + lambda H'LH + I/C) B = H'JT,  the minimiser of Eq. 14 with a ridge.
//
// Folds of the labels choose lambda and C from their lists, and calibrate the scores.
Predictor fit_selm(const Job& job, LayerShape shape, const RowSource& inputs, const Labels& labels,
                   const SparseMatrix& weights);

}  // namespace ulmus

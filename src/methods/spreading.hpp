// Labels spread over the graph, and a network fitted to the result: `auto`, and selm's `propagate`.
#pragma once

#include "methods/job.hpp"

namespace ulmus {

struct SpreadFit {
  Predictor predictor;
  Matrix<double> probabilities;  // For each row, from the graph.
};

SpreadFit fit_by_spreading(const Job& job, LayerShape shape, const MappedRows& rows,
                           const Labels& labels, const SparseMatrix* graph);

}  // namespace ulmus

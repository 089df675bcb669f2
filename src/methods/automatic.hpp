// `auto`, where some rows lack a label. docs/methods.md describes each step.
#pragma once

#include "methods/label_graph.hpp"

namespace ulmus {

// Each node's class probabilities. A labelled node has those that the other labels give it.
Matrix<double> infer_classes(const Job& job, const MappedRows& rows, const LabelGraph& graph);

Outcome fit_automatic(const Job& job, const std::vector<LayerShape>& shapes, const MappedRows& rows,
                      const Labels& labels, const SparseMatrix* graph);

}  // namespace ulmus

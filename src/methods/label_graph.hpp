// The distinct rows, their graph and their labels.
#pragma once

#include "features/duplicates.hpp"
#include "graph/propagation/propagation.hpp"
#include "methods/job.hpp"

namespace ulmus {

// Identical rows are one node.
struct LabelGraph {
  RowGroups groups;
  SparseMatrix weights;
  SparseMatrix adjacency;  // Normalised.
  // Nodes x classes: the average of a node's labels, times their weight over the mean label's.
  Matrix<double> seeds;
  Labels given;  // Each node's heaviest class.
};

LabelGraph make_label_graph(const Job& job, const MappedRows& rows, const Labels& labels,
                            const SparseMatrix* graph);

// Class scores in rows of length near 1, as their size mostly tells the distance to the nearest
// label. Only unusually weak rows stay short, and a node that no label reaches has zeros.
Matrix<double> spread(const Job& job, const LabelGraph& graph, const Matrix<double>& seeds,
                      const PropagationOptions& options = {});

// The inverse temperature of those scores, where no label can be held out to fit a better one.
inline constexpr double usual_graph_sharpness = 4;

// Each row's class of highest score. A row of zeros has none.
Labels winners(const Matrix<double>& scores, const Labels& like);

Matrix<double> without_seeds(Matrix<double> seeds, std::span<const Index> nodes);

// The nodes that have neither a label nor a score from spread(). Warns of them.
std::vector<Index> unreached_nodes(const Job& job, const LabelGraph& graph,
                                   const Matrix<double>& scores);

}  // namespace ulmus

// Unlabelled rows that are copies of labelled ones.
#pragma once

#include "core/targets.hpp"
#include "features/duplicates.hpp"

namespace ulmus {

// Each row's probabilities, from its node's. An unlabelled copy of labelled rows gets
//
//   (their counts by class + a p) / (their number + a),
//
// the posterior mean under a Dirichlet prior about the node's held-out probabilities p. Its
// concentration a is small, unless labelled copies are seen to disagree. `targets` are the rows'.
Matrix<double> row_probabilities(const Matrix<double>& of_nodes, const RowGroups& nodes,
                                 const Targets& targets);

}  // namespace ulmus

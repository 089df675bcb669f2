// Rows that are copies of labelled ones.
#pragma once

#include "core/targets.hpp"
#include "features/nodes.hpp"
#include "trust/held_out.hpp"

namespace ulmus {

// Each row's probabilities, from its node's. An unlabelled copy of labelled rows gets
//
//   (their counts by class + a p) / (their number + a),
//
// the posterior mean under a Dirichlet prior about the node's held-out probabilities p. Its
// concentration a is small, unless labelled copies are seen to disagree. `targets` are the rows'.
Matrix<double> row_probabilities(const Matrix<double>& of_nodes, const Nodes& nodes,
                                 const Targets& targets);

// A fit holds out all copies of a row together. But an unlabelled row does learn from its copies'
// labels, and in a group of a few categories those are all there is. This adds them back, and gives
// each labelled row of the held-out nodes, in rising order.
// `is_sample` says whether only some of the nodes were held out.
HeldOut with_copies(const HeldOut& of_nodes, const RowSource& features, const Targets& targets,
                    bool is_sample);

}  // namespace ulmus

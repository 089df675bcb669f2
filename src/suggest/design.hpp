// Which rows to ask about, for tags and values.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "fit/finish.hpp"
#include "graph/row_graph.hpp"

namespace ulmus {

// Both are fitted as regressions, so the labels are taken for a Gaussian process with the kernel
//
//   k(x, z) = 1 + x.z / 2 + exp(-|x - z|^2 / 2) / 2.
//
// With C its covariance given the rows that are known or chosen, each choice c
// takes the most off the variance of all rows j (A-optimal design):
//
//   sum over j of  u_j C_jc^2 / (C_cc + noise).
//
// For tags, the doubt u is the squared variance of a row's number of tags by the `fit`, which may
// be null. For values it is 1: to go by the errors' sizes, or by each column's relevance, lost R^2.
//
// Returns at most `count` of the `open` rows, none a copy of another or of a known one.
std::vector<Index> designed_rows(const Context& context, const NodeGraph& graph,
                                 const ModelFit* fit, const std::vector<Index>& open,
                                 const std::vector<Index>& known_rows, Index count, Random& random);

}  // namespace ulmus

// Which nodes to ask about, one after the other.
#pragma once

#include <vector>

#include "core/random.hpp"
#include "suggest/quick_fit.hpp"

namespace ulmus {

// The nodes, as the distances between them are measured.
Matrix<float> node_view(const Job& job, const QuickFit& fit);

// At most `count` nodes without a label, and none of those `passed` over, which must rise. With a
// node's doubt u, and its squared distance d to the nearest node that is labelled, passed or
// chosen, each choice c maximises this sum over the first `n_rows` rows:
//
//   u_c^2  sum over the rows j of  u_j max(0, d_j - |x_j - x_c|^2).
//
// The sum favours the middle of a region that no label is near, where an unseen class would be.
// The `others`, which rise too, are not chosen either, but unlike passed nodes they cover nothing.
std::vector<Index> next_questions(const Context& context, const QuickFit& fit,
                                  const Matrix<float>& view, const std::vector<Index>& passed,
                                  Index n_rows, Index count, Random& random,
                                  const std::vector<Index>& others = {});

}  // namespace ulmus

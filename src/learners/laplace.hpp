// Laplace learning as a learner. A row of its scores has a length near 1, or 0 if no label reaches
// it.
#pragma once

#include <vector>

#include "learners/learners.hpp"

namespace ulmus {

// The inverse temperature of Laplace learning's scores, where no label can be held out to fit one.
inline constexpr double laplace_inverse_temperature = 4;

// The squared length s of a row of propagated scores mostly tells the distance to the nearest
// label, not the doubt about its class. It becomes (1 + k) s / (s + k median(s)), which is 1 at the
// median and stays low only for an unusually weak row.
void compress_lengths(Matrix<double>& scores);

// The nodes that have neither a label nor a score from laplace_scores(). Warns of them.
std::vector<Index> unreached_nodes(const Job& job, const Targets& targets,
                                   const Matrix<double>& scores);

}  // namespace ulmus

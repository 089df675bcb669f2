// Laplace learning as a learner. A row of its scores has a length near 1, or 0 if no label reaches
// it.
#pragma once

#include <vector>

#include "learners/classifiers.hpp"

namespace ulmus {

// The inverse temperature of Laplace learning's scores, where no label can be held out to fit one.
inline constexpr double laplace_inverse_temperature = 4;

// The nodes that have neither a label nor a score from laplace_learner(). Warns of them.
std::vector<Index> unreached_nodes(const Job& job, const Targets& targets,
                                   const Matrix<double>& scores);

}  // namespace ulmus

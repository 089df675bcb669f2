#pragma once

#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

// D^-1 W: the chance of each step of a random walk. A node with no edge stays where it is.
SparseMatrix random_walk(const SparseMatrix& weights);

// walk^steps values: each node's average over where that many steps lead.
Matrix<double> diffuse(const Context& context, const SparseMatrix& walk, Matrix<double> values,
                       Index steps);

}  // namespace ulmus

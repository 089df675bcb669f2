#pragma once

#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// D^-1 W: the chance of each step of a random walk. A node with no edge stays where it is.
SparseMatrix random_walk(const SparseMatrix& weights);

// walk^steps values: each node's average over where that many steps lead.
Matrix<double> diffuse(const Context& context, const SparseMatrix& walk,
                       MatrixView<const double> values, Index steps,
                       Precision precision = Precision::automatic);

}  // namespace ulmus

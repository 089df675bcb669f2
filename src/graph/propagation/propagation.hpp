#pragma once

#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

struct PropagationOptions {
  // How firmly a label holds its row. Being finite, it lets neighbours overrule a wrong label.
  double label_weight;
  // How fast a label's influence fades along the graph.
  double decay;
};

// Laplace learning with soft label constraints. `seeds` is rows x classes: how much label of each
// class a row has. With J their row sums, Y their shares less the mean share of the labelled rows,
// and S the normalised adjacency, it solves
//
//   (I - S + decay I + label_weight J) F = label_weight J Y.
//
// Centring Y keeps F from collapsing to a constant when labels are very few. A row that no label
// reaches gets zeros. The decay bounds the spectrum, so Chebyshev's iteration needs no more steps
// than conjugate gradients would, and none of their inner products.
Matrix<double> propagate(const Context& context, const SparseMatrix& adjacency,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision = Precision::automatic);

}  // namespace ulmus

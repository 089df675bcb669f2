#pragma once

#include <span>
#include <vector>

#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

struct PropagationOptions {
  // How firmly a label holds its row. Being finite, it lets neighbours overrule a wrong label.
  double label_weight;
  // How fast a label's influence fades along the graph.
  double decay;
  // The share of the first error that a solve may leave, where its products are large.
  double rough_tolerance = 3e-3;
};

// Laplace learning with soft label constraints. `seeds` is rows x classes: how much label of each
// class a row has. With J their row sums, Y their shares less the mean share of the labelled rows,
// and S = D^-1/2 W D^-1/2, it solves
//
//   (I - S + decay I + label_weight J) F = label_weight J Y.
//
// Centring Y keeps F from collapsing to a constant when labels are very few. A row with no path
// to a label gets zeros. The decay bounds the spectrum, so Chebyshev's iteration needs no more
// steps than conjugate gradients would, and none of their inner products.
Matrix<double> propagate(const Context& context, const SparseMatrix& weights,
                         const Matrix<double>& seeds, const PropagationOptions& options,
                         Precision precision = Precision::automatic);

// That solution, kept so that a label can be added for the cost of one column. With A the matrix on
// the left, it holds U = A^-1 label_weight seeds. A label at row i adds w to A's entry (i, i), and
// so
//
//   U += g w (y - U_i) / (1 + w g_i),  where g = A^-1 e_i  (Sherman and Morrison).
class Propagation {
 public:
  // `weights` must outlive it.
  Propagation(const Context& context, const SparseMatrix& weights, const Matrix<double>& seeds,
              const PropagationOptions& options, Precision precision);

  // Class k becomes the one that was at positions[k], or a new one if that is -1.
  void take_classes(std::span<const Index> positions);
  // For a row that has no label yet.
  void add_label(const Context& context, Index row, std::span<const double> seed);

  Matrix<double> scores() const;

 private:
  const SparseMatrix* weights_;
  PropagationOptions options_;
  Precision precision_;
  std::vector<double> masses_;       // The diagonal of J.
  std::vector<double> class_sizes_;  // The seeds' column sums.
  Matrix<double> uncentered_;
};

}  // namespace ulmus

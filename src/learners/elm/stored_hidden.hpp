#pragma once

#include "learners/elm/normal_equations.hpp"
#include "linalg/quantized_rows.hpp"

namespace ulmus {

// All of H, centred and quantised to 16 bits, for products with H'WH that never form it. Matrices
// here have a row for each output, and a column for each neuron.
class StoredHidden {
 public:
  StoredHidden(const Context& context, const RidgeProblem& problem);

  // T'WH.
  const Matrix<double>& cross() const { return cross_; }
  // About how far the rounding raises the eigenvalues of H'WH.
  double rounding_error() const { return rounding_error_; }
  // Quantises the `vectors` V to 16 bits where they are, and returns V H'WH.
  Matrix<double> times_gram(Matrix<double>& vectors) const;

 private:
  // Fills in U for some rows: a row for each output, and a column for each of those rows.
  using Factors = std::function<void(const ChosenRows& rows, Out<double> factors)>;
  // U W H, a few rows at a time, so that `factors` leaves them in the cache.
  Matrix<double> combine(Index n_outputs, const Factors& factors) const;

  std::span<const double> weights_;
  QuantizedRows rows_;
  std::vector<double> mean_;
  Matrix<double> cross_;
  double rounding_error_ = 0;
};

}  // namespace ulmus

#pragma once

#include <optional>
#include <span>

#include "linalg/quantized.hpp"

namespace ulmus {

// Rows in the few directions that hold most of their length. A vector splits into its head, in
// those directions, and its tail, and by Cauchy and Schwarz
//
//   |x . y - head(x) . head(y)| <= |tail(x)| |tail(y)|.
class Sketch {
 public:
  // Empty if the rows need more than a third of their directions.
  static std::optional<Sketch> of(In<float> rows);

  // Sets out(i, j) = head(vectors[i]) . head(row j), on the calling thread. Returns the lengths of
  // the vectors' tails.
  std::vector<float> estimate(In<float> vectors, Out<float> out) const;
  // The lengths of the rows' tails. Like estimate()'s, they allow for rounding.
  std::span<const float> tails() const { return tails_; }

 private:
  Sketch(In<float> rows, In<float> directions);
  Matrix<float> heads_of(In<float> vectors, std::span<float> tails) const;

  QuantizedVectors directions_;
  QuantizedVectors heads_;
  std::vector<float> tails_;
};

}  // namespace ulmus

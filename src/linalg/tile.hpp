#pragma once

#include <vector>

#include "core/row_source.hpp"
#include "linalg/blas.hpp"

namespace ulmus {

// A run of a source's rows, X below, held dense or sparse as the source is.
template <class T>
class Tile {
 public:
  Tile(const RowSource& source, Index first, Index count);

  // out = X w.
  void multiply(In<T> w, Out<T> out) const;
  // X itself, unless the source is sparse.
  const Matrix<T>& dense() const { return dense_; }
  // out += X' a.
  void add_transposed_product(In<T> a, Out<T> out) const;
  // The squared distance of each row from `point`; an empty point is the origin.
  std::vector<double> squared_distances(std::span<const double> point = {}) const;

 private:
  Matrix<T> dense_;
  std::vector<std::vector<Entry>> sparse_;
  std::span<const double> shift_;
};

// X w for all rows of a source.
template <class T>
Matrix<T> multiply_rows(const RowSource& source, In<T> w);

// The squared distance of each of a source's rows from `point`.
std::vector<double> squared_distances(const RowSource& source, std::span<const double> point);

// The mean of a source's rows, each counted `weights` times, or once if that is empty.
std::vector<double> mean_row(const RowSource& source, std::span<const double> weights = {});

}  // namespace ulmus

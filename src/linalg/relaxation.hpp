// One step of an iteration on a sparse matrix, for float and double.
#pragma once

#include "ulmus/matrix.hpp"

namespace ulmus {

// The factors in  x[k] = product A x[k-1] + source b + earlier x[k-2].
struct Step {
  double product = 1;
  double source = 0;
  double earlier = 0;
};

// A Step to take on `count` rows from `first`, where `out` holds x[k-2]. The dense matrices have 4,
// 8 or 16 columns, and no gaps between their rows.
template <class T>
struct Relaxation {
  SparseView<T> a;
  MatrixView<const T> x;
  MatrixView<const T> b;
  Step step;
  MatrixView<T> out;
  Index first;
  Index count;
};
template <class T>
void relax_rows(const Relaxation<T>& task);

}  // namespace ulmus

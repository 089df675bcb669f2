// One step of an iteration on a sparse matrix, for float and double.
#pragma once

#include "ulmus/matrix.hpp"

namespace ulmus {

// out = w (a x + b) + (1 - w) out, on `count` rows from `first`. A `b` with no rows stands for
// zeros. The dense matrices have 4 or 8 columns, or a multiple of 16.
template <class T>
struct Relaxation {
  SparseView<T> a;
  MatrixView<const T> x;
  MatrixView<const T> b;
  T w;
  MatrixView<T> out;
  Index first;
  Index count;
};
template <class T>
void relax_rows(const Relaxation<T>& step);

}  // namespace ulmus

#pragma once

#include <optional>

#include "core/row_source.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

struct L1Options {
  double alpha = 0.05;
  bool noise = false;
  bool positive = false;
  std::optional<Index> candidates{};
  bool float64 = false;
};

// In float32 a correlation is off by about 1e-6, which must be far below 1% of lambda.
inline bool needs_float64(const L1Options& options, Index n_rows) {
  return options.float64 || options.alpha < 0.01 || n_rows <= 1024;
}

struct Codes {
  SparseMatrix coefficients{};  // Row i codes row i: the W of Eq. 25.
  Index n_unfinished = 0;       // Rows whose solver stopped at its limit.
};

// The L1-graph. Rows are scaled to unit length, and each x is coded over B: the other rows, or the
// nearest `candidates` of them, and with `noise` the identity, whose coefficients are dropped.
//
//   alpha > 0:  minimise  |x - B a|^2 / 2 + lambda |a|_1,   lambda = alpha max |B'x|;
//   alpha = 0:  minimise  |a|_1  subject to  x = B a  (Eq. 24), always with `noise`.
Codes l1_codes(const Context& context, const RowSource& source, const L1Options& options);

}  // namespace ulmus

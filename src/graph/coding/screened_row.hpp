// What one row of the screened lasso does with its residual's correlations.
#pragma once

#include <optional>

#include "graph/coding/row_code.hpp"
#include "linalg/quantized_rows.hpp"

namespace ulmus {

// What a row needs next. One for which 16 bits are `too_coarse` is left to the plain solver.
enum class Next { estimate, sweep, too_coarse, optimal };

// A residual's correlations. Each is within `tail` times its atom's tail of the truth.
struct Correlations {
  std::span<const float> residual;
  std::span<const float> values;
  float tail = 0;
  // Whether they rest on a sweep, and not on the sketch alone.
  bool swept = false;
};

// Measures the atoms that seem strongest, and lets the true violators join. For one thread.
class WorkingSetSearch {
 public:
  WorkingSetSearch(const QuantizedRows& atoms, std::span<const float> tails, double alpha);

  // Sets `out`, one row of the atoms' padded columns, to the code's residual.
  void form_residual(const RowCode& code, Out<float> out) const;
  Next advance(RowCode& code, const Correlations& correlations);

 private:
  using Pool = std::vector<std::int32_t>;
  using Scores = std::vector<std::pair<float, std::int32_t>>;

  // The atoms whose true scores are above `bar`. Those that would join next come first.
  Scores measure(const RowCode& code, const Pool& pool, float bar) const;
  // The atoms that might score higher than `bar`; empty if a sweep is cheaper than measuring them.
  std::optional<Pool> possible_violators(float tail, float bar);
  // The largest true score; empty if that takes a sweep.
  std::optional<float> largest_score(const RowCode& code, float tail);
  // False if the row is stuck.
  bool add_violators(Pool pool, Scores violators, RowCode& code);

  const QuantizedRows& atoms_;
  std::span<const float> tails_;
  double alpha_;
  Matrix<float> residual_;
  QuantizedRows quantized_residual_;
  std::vector<float> scores_;
};

}  // namespace ulmus

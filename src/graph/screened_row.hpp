// What one row of the screened lasso does with its residual's correlations.
#pragma once

#include <optional>

#include "graph/row_code.hpp"
#include "linalg/rounded_rows.hpp"

namespace ulmus {

// What a row needs next. For one that is `left`, 16 bits are too coarse.
enum class Next { estimate, sweep, left, optimal };

// A residual's correlations. Each is within `tail` times its atom's tail of the truth.
struct Correlations {
  std::span<const float> residual;
  std::span<const float> values;
  float tail = 0;
  // Whether they rest on a sweep, and not on the sketch alone.
  bool swept = false;
};

// Measures the atoms that seem strongest, and lets the true violators join. For one thread.
class Prospector {
 public:
  Prospector(const RoundedRows& atoms, std::span<const float> tails, double alpha);

  // Sets `out`, one row of the atoms' padded columns, to the code's residual.
  void form_residual(const RowCode& code, Out<float> out) const;
  Next advance(RowCode& code, const Correlations& correlations);

 private:
  using Pool = std::vector<std::int32_t>;
  using Pulls = std::vector<std::pair<float, std::int32_t>>;

  // The atoms whose true pulls are above `bar`. Those that would join next come first.
  Pulls measure(const RowCode& code, const Pool& pool, float bar) const;
  // The atoms that might pull harder than `bar`; empty if a sweep is cheaper than measuring them.
  std::optional<Pool> unrefuted(float tail, float bar);
  // The strongest true pull; empty if that takes a sweep.
  std::optional<float> strongest_pull(const RowCode& code, float tail);
  // False if the row is stuck.
  bool draw_from(Pool pool, Pulls violators, RowCode& code);

  const RoundedRows& atoms_;
  std::span<const float> tails_;
  double alpha_;
  Matrix<float> residual_;
  RoundedRows rounded_residual_;
  std::vector<float> pulls_;
};

}  // namespace ulmus

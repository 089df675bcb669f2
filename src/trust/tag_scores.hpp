// How well predicted tags match the true ones.
#pragma once

#include <array>
#include <span>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Cases come in batches of one size, of which so many `hits` are true. This is the best F1 of
// taking some of the batches whole. It sorts `hits`.
double best_f1_of_first(std::span<double> hits, double batch_size);

struct MicroF1 {
  double score = 0;
  std::array<double, 2> interval{};  // At 95%.
  // Of giving every row the commonest tags, as many as is best.
  double baseline = 0;
};

// Both are rows x tags, of 0 and 1, or the truth has their probabilities. Empty `weights` stand for
// ones. The interval is that of `n_independent` rows.
MicroF1 micro_f1(const Matrix<double>& truth, const Matrix<double>& predicted,
                 std::span<const double> weights, double n_independent);

}  // namespace ulmus

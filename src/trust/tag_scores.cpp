#include "trust/tag_scores.hpp"

#include <vector>

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

double best_constant_f1(const Matrix<double>& truth) {
  std::vector<double> counts(truth.cols());
  for (Index i = 0; i < truth.rows(); ++i) axpy<double>(1, truth.row(i), counts);
  return best_f1_of_first(counts, static_cast<double>(truth.rows()));
}

}  // namespace

double best_f1_of_first(std::span<double> hits, double batch_size) {
  std::ranges::sort(hits, std::greater());
  double n_true_and_taken = sum(hits);
  double n_hits = 0;
  double best = 0;
  for (const double count : hits) {
    n_hits += count;
    n_true_and_taken += batch_size;
    best = std::max(best, 2 * n_hits / n_true_and_taken);
  }
  return best;
}

MicroF1 micro_f1(const Matrix<double>& truth, const Matrix<double>& predicted,
                 double n_independent) {
  const double total = sum(truth.flat()) + sum(predicted.flat());
  if (total == 0) return {.interval = {0, 1}};
  const double score = 2 * dot<double>(truth.flat(), predicted.flat()) / total;
  // F1 is a ratio of two sums over rows, whose variance the delta method gives.
  double variance = 0;
  for (Index i = 0; i < truth.rows(); ++i) {
    const double row_total = sum(truth.row(i)) + sum(predicted.row(i));
    variance +=
        square((2 * dot<double>(truth.row(i), predicted.row(i)) - score * row_total) / total);
  }
  // Wilson's interval for a share of that variance stays within 0 and 1.
  const double n_trials = variance > 1e-20 ? score * (1 - score) / variance : total / 2;
  return {score,
          wilson_interval(score, n_trials * n_independent / static_cast<double>(truth.rows())),
          best_constant_f1(truth)};
}

}  // namespace ulmus

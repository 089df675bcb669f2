#include "trust/tag_scores.hpp"

#include <vector>

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

double best_constant_f1(const Matrix<double>& truth, std::span<const double> weights) {
  std::vector<double> counts(truth.cols());
  for (Index i = 0; i < truth.rows(); ++i)
    axpy<double>(weight_of(weights, i), truth.row(i), counts);
  return best_f1_of_first(counts,
                          weights.empty() ? static_cast<double>(truth.rows()) : sum(weights));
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
                 std::span<const double> weights, double n_independent) {
  const std::vector<Index> rows = all_indices(truth.rows());
  const std::vector<double> hits = transformed(rows, [&](Index i) {
    return weight_of(weights, i) * dot<double>(truth.row(i), predicted.row(i));
  });
  const std::vector<double> sizes = transformed(rows, [&](Index i) {
    return weight_of(weights, i) * (sum(truth.row(i)) + sum(predicted.row(i)));
  });
  const double total = sum(sizes);
  if (total == 0) return {.interval = {0, 1}};
  const double score = 2 * sum(hits) / total;
  // F1 is a ratio of two sums over rows, whose variance the delta method gives.
  double variance = 0;
  for (const Index i : rows) variance += square((2 * hits[i] - score * sizes[i]) / total);
  // Wilson's interval for a share of that variance stays within 0 and 1. A few rows may agree by
  // chance, so it is at least that of tags that err independently, F (1 - F) (2 - F) / total.
  const double n_trials =
      std::min(variance > 1e-20 ? score * (1 - score) / variance : infinity, total / (2 - score));
  return {score,
          wilson_interval(score, n_trials * n_independent / static_cast<double>(truth.rows())),
          best_constant_f1(truth, weights)};
}

}  // namespace ulmus

#include "auto/class_shift.hpp"

#include <cmath>

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/random.hpp"
#include "linalg/blas.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// The log probability of a sequence with these counts, if all shares are equally likely.
double log_evidence(const std::vector<double>& counts) {
  double total = 0;
  auto n = static_cast<double>(counts.size());
  for (const double count : counts) {
    for (Index i = 1; i <= std::lround(count); ++i) total += std::log(static_cast<double>(i) / n++);
  }
  return total;
}

}  // namespace

bool look_chosen(const Targets& given, Matrix<double> held_out, const Matrix<double>& logits,
                 double share_weight) {
  std::vector<double> counts;
  for (const Index size : stratum_sizes(given)) counts.push_back(std::max<double>(size, 1));
  // Chance seldom gives every class the same count.
  if (std::ranges::min(counts) == std::ranges::max(counts)) return true;
  const auto winners = [&](Matrix<double> scores) {
    std::vector<double> wins(counts.size());
    for (Index i = 0; i < scores.rows(); ++i) {
      for (Index k = 0; k < scores.cols(); ++k) scores(i, k) -= share_weight * std::log(counts[k]);
      ++wins[argmax(scores.row(i))];
    }
    return wins;
  };
  std::vector<double> of_labels = winners(std::move(held_out));
  // A class's only label is never held out.
  for (std::size_t k = 0; k < counts.size(); ++k) of_labels[k] += counts[k] == 1 ? 1 : 0;
  std::vector<double> of_others = winners(take(logits, unlabeled_rows(given)));
  const double apart = log_evidence(of_labels) + log_evidence(of_others);
  axpy<double>(1, of_labels, of_others);
  return apart - log_evidence(of_others) > tuning::chosen_log_odds;
}

std::vector<double> class_shift(const Matrix<double>& logits, const Nodes& nodes,
                                const Targets& targets, const Targets& given) {
  std::vector<Index> open = nodes.node_of;
  std::erase_if(open, [&](Index node) { return given.is_labeled(node); });
  if (open.empty()) return std::vector<double>(logits.cols());
  const std::vector<Index> sample = Random(0, Stream::samples).sample(open, tuning::max_shift_rows);
  Matrix<double> probabilities = take(logits, sample);
  softmax_rows(1, probabilities);

  const std::vector<double> counts = class_sizes(targets);
  const double n_labels = sum(counts);
  // The labels' shares count for a row in each class. The model is only as exact as its labels
  // make it, so the unlabelled rows count for no more than they do.
  const auto of_labels = static_cast<double>(counts.size());
  const double of_rows = std::min(n_labels, static_cast<double>(open.size()));

  std::vector<double> ratios(counts.size(), 1);
  std::vector<double> row_factors(sample.size());
  std::vector<double> expected(counts.size());
  for (int iteration = 0; iteration < tuning::shift_iterations; ++iteration) {
    gemv(probabilities, Op::plain, ratios, row_factors);
    for (double& factor : row_factors) factor = 1 / (factor * static_cast<double>(sample.size()));
    gemv(probabilities, Op::transpose, row_factors, expected);
    for (std::size_t k = 0; k < counts.size(); ++k)
      ratios[k] = (of_labels + of_rows * ratios[k] * expected[k] * n_labels / counts[k]) /
                  (of_labels + of_rows);
  }
  for (double& value : ratios) value = std::log(value);
  return ratios;
}

}  // namespace ulmus

#include "trust/acceptance.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"

namespace ulmus {
namespace {

// The chance that the bound may miss, and its normal quantile.
constexpr double acceptance_risk = 0.1;
constexpr double acceptance_z = 1.2816;

// Of the rows that no label speaks for, about this share are confident, and seem covered.
constexpr double passing_strays = 0.1;

double rate_at(Index position) {
  return static_cast<double>(position < 50 ? 500 + 10 * position : 941 + position) / 1000;
}

}  // namespace

void check_accepted_rate(double rate) {
  refuse(!(rate >= rate_at(0) && rate <= rate_at(n_accepted_rates - 1)),
         "{} must be from 0.5 to 0.999, such as 0.95", option("accept"));
}

Matrix<double> acceptance_thresholds(const Correctness& correctness,
                                     std::vector<Prediction> predictions, Index n_classes,
                                     double stray_share) {
  const auto order = [](Prediction prediction) {
    return std::pair(prediction.confidence, prediction.label);
  };
  std::ranges::sort(predictions, std::greater(), order);
  Matrix<double> thresholds(n_classes, n_accepted_rates, 2);
  std::vector<double> counts(n_classes);
  std::vector<double> n_right(n_classes);
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const auto [k, confidence] = predictions[i];
    n_right[k] +=
        correctness.chance(predictions[i], acceptance_z) * (1 - passing_strays * stray_share);
    ++counts[k];
    // No threshold parts equal rows.
    if (i + 1 < predictions.size() && order(predictions[i + 1]) == order(predictions[i])) continue;
    for (Index j = 0; j < n_accepted_rates && rate_at(j) * counts[k] <= n_right[k]; ++j)
      thresholds(k, j) = confidence;
  }
  return thresholds;
}

Index labels_to_accept(double rate) {
  return std::lround(std::ceil(std::log(acceptance_risk) / std::log(rate)));
}

std::vector<bool> accepted_rows(const Matrix<double>& thresholds,
                                MatrixView<const double> probabilities, double rate) {
  Index position = 0;
  while (rate_at(position) < rate) ++position;
  return transformed(predictions_of(probabilities), [&](Prediction row) {
    return row.confidence >= thresholds(row.label, position);
  });
}

}  // namespace ulmus

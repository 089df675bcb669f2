#include "trust/class_assessment.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"
#include "trust/acceptance.hpp"
#include "trust/splits.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

// Whether rows give their class more probability than they would give a shuffled label: the
// normal approximation to a permutation test. A shift of the class sizes does not sway it.
bool follows_classes(Matrix<double> probabilities, const std::vector<std::int32_t>& truth,
                     Index n_independent) {
  const auto n = static_cast<double>(truth.size());
  const std::vector<double> mean = mean_row(MatrixRows<double>(probabilities));
  std::vector<double> shares(mean.size());
  for (const std::int32_t k : truth) shares[k] += 1 / n;
  double agreement = 0;
  double variance = 0;
  for (Index i = 0; i < probabilities.rows(); ++i) {
    const std::span<double> row = probabilities.row(i);
    axpy<double>(-1, mean, row);
    const auto by_chance = dot<double>(row, shares);
    agreement += row[truth[i]];
    for (std::size_t k = 0; k < row.size(); ++k)
      variance += shares[k] * square(row[k] - by_chance) * n * ratio(1, n_independent - 1);
  }
  return agreement > guessing_z * std::sqrt(variance) + 1e-9;
}

// Each row's chance of being right goes to its predicted class, and the rest to the others as its
// probabilities have them. The chances are lowered by the `discount` that the estimate has had.
std::vector<double> expected_recalls(const Correctness& correctness,
                                     const Matrix<double>& probabilities, double discount) {
  std::vector<double> found(probabilities.cols());
  std::vector<double> missed(probabilities.cols());
  const std::vector<Prediction> predictions = predictions_of(probabilities);
  for (Index i = 0; i < probabilities.rows(); ++i) {
    const auto [label, confidence] = predictions[i];
    const double chance = discount * correctness.chance(predictions[i]);
    const double scale = (1 - chance) / std::max(1 - confidence, 1e-9);
    found[label] += chance;
    axpy<double>(scale, probabilities.row(i), missed);
    missed[label] -= scale * confidence;
  }
  for (std::size_t k = 0; k < found.size(); ++k) found[k] /= found[k] + std::max(missed[k], 1e-9);
  return found;
}

void widen(std::array<double, 2> other, std::array<double, 2>& interval) {
  interval = {std::max(std::min(interval[0], other[0]), 0.0),
              std::min(std::max(interval[1], other[1]), 1.0)};
}

// The accuracy is the mean of the classes' recalls, by their shares. These are its least and its
// greatest value, as any one share moves within its interval.
std::array<double, 2> accuracy_by_shares(double accuracy, const Assessment& assessment) {
  std::array<double, 2> range{accuracy, accuracy};
  for (std::size_t k = 0; k < assessment.shares.size(); ++k) {
    const OpenShare& open = assessment.shares[k];
    const double slope = (assessment.recalls[k] - accuracy) / std::max(1 - open.share, 1e-3);
    for (const double end : {open.low, open.high}) {
      const double moved = accuracy + slope * (end - open.share);
      widen({moved, moved}, range);
    }
  }
  return range;
}

}  // namespace

Assessment assess_classes(const TestedFit& fit) {
  const Index n_classes = fit.targets.n_outputs();
  const std::vector<std::int32_t> truth = take(fit.targets.classes().indices, fit.held_out.rows);
  std::vector<Prediction> predictions = predictions_of(fit.held_out.results);
  const Correctness correctness(predictions, truth, ratio(fit.n_independent, std::ssize(truth)),
                                n_classes);
  double tested = 0;
  for (std::size_t i = 0; i < truth.size(); ++i)
    tested += predictions[i].label == truth[i] ? fit.weights[i] : 0;
  tested = std::min(tested / sum(fit.weights), 1.0);

  // The unlabelled rows may be easier or harder than the labelled ones, and had all the labels.
  // Their confidence tells that, unless it tells nothing at all.
  const std::vector<Prediction> others = predictions_of(fit.inferred);
  double modeled = others.empty() ? tested : 0;
  for (const Prediction other : others)
    modeled += correctness.chance(other) * ratio(1, std::ssize(others));
  const bool is_informative = follows_classes(fit.held_out.results, truth, fit.n_independent);
  const double of_known_classes = is_informative ? modeled : tested;
  // Rows of an unseen class are all wrong, and low confidence allows for about half of that.
  const double unseen = fit.is_sample ? 0 : sum(untested_shares(fit.targets));
  const double accuracy = of_known_classes * (1 - unseen / 2);

  Assessment assessment;
  assessment.shares = open_shares(fit);
  assessment.recalls =
      expected_recalls(correctness, others.empty() ? fit.held_out.results : fit.inferred,
                       of_known_classes < modeled ? of_known_classes / modeled : 1);
  const double count = fit.effective_count() * audit_efficiency(predictions, fit.weights);
  std::array<double, 2> interval = wilson_interval(accuracy, count);
  widen({tested, tested}, interval);
  widen(wilson_interval(of_known_classes * (1 - unseen), count), interval);
  // If the labels were chosen, either figure may be far off, and the truth is mostly between them.
  if (fit.are_spread || fit.is_by_class) {
    for (const double figure : {tested, modeled}) widen(wilson_interval(figure, count), interval);
  }
  if (fit.is_by_class) widen(accuracy_by_shares(modeled, assessment), interval);
  interval[0] *= 1 - fit.uncovered_share;

  const double baseline = std::ranges::max(transformed(assessment.shares, &OpenShare::share));
  assessment.estimate = {fit.n_independent, accuracy, interval, baseline,
                         is_informative || interval[0] > baseline};
  predictions.insert(predictions.end(), others.begin(), others.end());
  assessment.thresholds = acceptance_thresholds(correctness, std::move(predictions), n_classes,
                                                fit.uncovered_share + unseen);
  return assessment;
}

}  // namespace ulmus

#include "trust/label_review.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "trust/conformal.hpp"
#include "trust/correctness.hpp"

namespace ulmus {
namespace {

constexpr double prior_doubt = 0.05;

// From the label's likelihood if it is wrong, and if it is right.
double posterior_doubt(double if_wrong, double if_right) {
  return prior_doubt * if_wrong / (prior_doubt * if_wrong + (1 - prior_doubt) * if_right);
}

// The errors in the more confident half of the predictions show how many labels are noise.
double noise_rate(const std::vector<Prediction>& predictions,
                  const std::vector<std::int32_t>& labels) {
  std::vector<Index> order = all_indices(std::ssize(labels));
  std::ranges::stable_sort(order, std::greater(),
                           [&](Index i) { return predictions[i].confidence; });
  order.resize(order.size() / 2);
  const Index n_errors =
      std::ranges::count_if(order, [&](Index i) { return predictions[i].label != labels[i]; });
  return std::min(ratio(n_errors, std::ssize(order)), prior_doubt);
}

// A few labels may miss some of a class's regions, and a right label there looks wrong. So a
// label's probability is shrunk towards uniform, by how often its class's other labels are missed,
// over their number.
std::vector<double> class_doubts(const ClassTargets& classes, const HeldOut& held_out) {
  const std::vector<std::int32_t> labels = take(classes.indices, held_out.rows);
  const std::vector<Prediction> predicted = predictions_of(held_out.results);
  const Index n_classes = held_out.results.cols();
  std::vector<Index> sizes(n_classes);
  std::vector<Index> n_missed(n_classes);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    ++sizes[labels[i]];
    n_missed[labels[i]] += predicted[i].label != labels[i] ? 1 : 0;
  }
  const double noise = noise_rate(predicted, labels) * ratio(1, n_classes - 1);
  std::vector<double> doubts;
  for (Index i = 0; i < std::ssize(labels); ++i) {
    const std::int32_t k = labels[i];
    const double missed = ratio(n_missed[k] - (predicted[i].label != k ? 1 : 0), sizes[k] - 1);
    const double shrinkage = missed / (static_cast<double>(sizes[k]) + missed);
    // A fit to noisy labels leaves each class their share. This takes it off, and stays positive.
    const double noisy = std::clamp(held_out.results(i, k), 1e-100, 1.0);
    const double own =
        (1 - shrinkage) * square(noisy) / (noisy + noise) + shrinkage * ratio(1, n_classes);
    doubts.push_back(posterior_doubt((1 - own) * ratio(1, n_classes - 1), own));
  }
  return doubts;
}

// A right value's error is Laplace's, on the stabilised scale.
std::vector<double> value_doubts(std::span<const double> labels,
                                 std::span<const double> predictions) {
  const Errors errors = fit_errors(labels, predictions);
  const ErrorScale& scale = errors.scale;
  const double spread = std::max(errors.scores[labels.size() / 2] / std::log(2), 1e-9);
  std::vector<double> doubts;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double error = std::abs(scale.stabilized(labels[i]) - scale.stabilized(predictions[i]));
    doubts.push_back(posterior_doubt(1 / scale.stabilized(scale.high),
                                     std::exp(-error / spread) / (2 * spread)));
  }
  return doubts;
}

}  // namespace

std::vector<double> label_doubts(const Targets& targets, const HeldOut& held_out) {
  std::vector<double> doubts(held_out.rows.size());
  const auto of_classes = [&](const ClassTargets& own) { doubts = class_doubts(own, held_out); };
  const auto of_values = [&](const ValueTargets& own) {
    const Matrix<double> labels = transposed<double>(take(own.values, held_out.rows).view());
    const Matrix<double> predictions = transposed<double>(held_out.results.view());
    for (Index j = 0; j < labels.rows(); ++j) {
      std::ranges::transform(doubts, value_doubts(labels.row(j), predictions.row(j)),
                             doubts.begin(),
                             [](double a, double b) { return std::isnan(b) ? b : std::max(a, b); });
    }
  };
  if (!doubts.empty()) match(targets.kind, of_classes, of_values);
  return doubts;
}

std::vector<Index> contradicted_rows(const Targets& targets, const Matrix<double>& results) {
  const auto* classes = std::get_if<ClassTargets>(&targets.kind);
  if (classes == nullptr) return {};
  const std::vector<Index> labeled = labeled_rows(targets);
  const std::vector<double> doubts = class_doubts(*classes, {labeled, take(results, labeled)});
  std::vector<Index> rows;
  for (std::size_t i = 0; i < labeled.size(); ++i) {
    if (doubts[i] > 0.5) rows.push_back(labeled[i]);
  }
  return rows;
}

}  // namespace ulmus

#include "trust/metrics.hpp"

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

std::array<double, 2> wilson_interval(double share, double count) {
  constexpr double z = 1.959964;
  const double middle = share + square(z) / (2 * count);
  const double reach = z * std::sqrt(share * (1 - share) / count + square(z / (2 * count)));
  const double scale = 1 + square(z) / count;
  return {std::max(0.0, (middle - reach) / scale), std::min(1.0, (middle + reach) / scale)};
}

double sample_deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum(values) / count;
  double total = 0;
  for (const double value : values) total += square(value - mean);
  return count > 1 ? std::sqrt(total / (count - 1)) : 0;
}

class ClassMetrics final : public MetricAccumulator {
 public:
  explicit ClassMetrics(const ClassTargets& truth) : truth_(truth) {}

  void add(std::span<const Index> rows, const Matrix<double>& predicted,
           const std::vector<std::string>& classes) override {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    // Two files may spell a class in different case; an exact match comes first.
    std::map<std::string, Index> known;
    for (Index k = 0; k < std::ssize(classes_); ++k) known[classes_[k]] = k;
    for (Index k = 0; k < std::ssize(classes_); ++k) known.emplace(spelling_key(classes_[k]), k);
    std::vector<Index> position;
    for (const std::string& name : classes) {
      const auto match = known.contains(name) ? known.find(name) : known.find(spelling_key(name));
      position.push_back(match != known.end() ? match->second : std::ssize(classes_));
      if (match == known.end()) classes_.push_back(name);
    }
    Index right = 0;
    for (Index i = 0; i < predicted.rows(); ++i) {
      predicted_classes_.push_back(position[argmax(predicted.row(i))]);
      if (predicted_classes_.back() == truth_.indices[rows[i]]) ++right;
    }
    split_accuracies_.push_back(ratio(right, predicted.rows()));
  }

  Evaluation result() const override {
    Evaluation evaluation{.n_scored = std::ssize(rows_)};
    const Index n = evaluation.n_scored;
    const Index n_classes = std::ssize(classes_);
    evaluation.classes = classes_;
    evaluation.confusion = Matrix<Index>(n_classes, n_classes);
    std::vector<Index> support(n_classes);
    std::vector<Index> chosen(n_classes);
    for (Index i = 0; i < n; ++i) {
      ++evaluation.confusion(truth_.indices[rows_[i]], predicted_classes_[i]);
      ++support[truth_.indices[rows_[i]]];
      ++chosen[predicted_classes_[i]];
    }
    Index right = 0;
    double chance = 0;
    for (Index k = 0; k < n_classes; ++k) {
      const Index hits = evaluation.confusion(k, k);
      right += hits;
      chance += ratio(support[k], n) * ratio(chosen[k], n);
      evaluation.per_class.push_back({ratio(hits, chosen[k]), ratio(hits, support[k]), support[k]});
      evaluation.balanced_accuracy += ratio(hits, support[k]);
    }
    evaluation.balanced_accuracy /= static_cast<double>(n_classes - std::ranges::count(support, 0));
    evaluation.accuracy = ratio(right, n);
    evaluation.accuracy_std = sample_deviation(split_accuracies_);
    evaluation.kappa = chance < 1 ? (evaluation.accuracy - chance) / (1 - chance) : 0;
    const std::set<Index> distinct(rows_.begin(), rows_.end());
    evaluation.accuracy_interval =
        wilson_interval(evaluation.accuracy, static_cast<double>(distinct.size()));
    return evaluation;
  }

 private:
  const ClassTargets& truth_;
  std::vector<Index> rows_;
  std::vector<std::string> classes_ = truth_.names;
  std::vector<Index> predicted_classes_;
  std::vector<double> split_accuracies_;
};

class ValueMetrics final : public MetricAccumulator {
 public:
  explicit ValueMetrics(const ValueTargets& truth) : truth_(truth) {}

  void add(std::span<const Index> rows, const Matrix<double>& predicted,
           const std::vector<std::string>& /*classes*/) override {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    if (predicted.cols() != truth_.values.cols()) {
      fail("the model has {} outputs but the labels have {}", predicted.cols(),
           truth_.values.cols());
    }
    for (Index i = 0; i < predicted.rows(); ++i) {
      for (Index j = 0; j < predicted.cols(); ++j) {
        errors_.push_back(predicted(i, j) - truth_.values(rows[i], j));
      }
    }
  }

  Evaluation result() const override {
    Evaluation evaluation{.n_scored = std::ssize(rows_)};
    const Index n_outputs = truth_.values.cols();
    const auto n = static_cast<double>(rows_.size());
    for (Index j = 0; j < n_outputs; ++j) {
      double mean = 0;
      for (const Index row : rows_) mean += truth_.values(row, j) / n;
      double error = 0;  // Both are roots of sums of squares, which hypot keeps from overflowing.
      double spread = 0;
      for (Index i = 0; i < std::ssize(rows_); ++i) {
        error = std::hypot(error, errors_[i * n_outputs + j]);
        spread = std::hypot(spread, truth_.values(rows_[i], j) - mean);
      }
      evaluation.rmse =
          std::hypot(evaluation.rmse, error / std::sqrt(n * static_cast<double>(n_outputs)));
      evaluation.r2 +=
          (spread > 0 ? 1 - square(error / spread) : 0) / static_cast<double>(n_outputs);
    }
    return evaluation;
  }

 private:
  const ValueTargets& truth_;
  std::vector<Index> rows_;
  std::vector<double> errors_;  // Scored rows x outputs.
};

}  // namespace

std::unique_ptr<MetricAccumulator> MetricAccumulator::of(const Targets& truth) {
  using Result = std::unique_ptr<MetricAccumulator>;
  return match(
      truth.kind,
      [](const ClassTargets& own) -> Result { return std::make_unique<ClassMetrics>(own); },
      [](const ValueTargets& own) -> Result { return std::make_unique<ValueMetrics>(own); });
}

}  // namespace ulmus

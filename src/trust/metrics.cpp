#include "trust/metrics.hpp"

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "trust/significance.hpp"
#include "trust/tag_scores.hpp"
#include "trust/value_scores.hpp"

namespace ulmus {
namespace {

// Or one confident miss would be all of the log loss.
constexpr double min_scored_probability = 0.001;

double sample_deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum(values) / count;
  double total = 0;
  for (const double value : values) total += square(value - mean);
  return count > 1 ? std::sqrt(total / (count - 1)) : 0;
}

// The chance that a row of a class scores above one of another, with ties counting half.
double area_under_curve(std::vector<std::pair<float, bool>> scores) {
  std::ranges::sort(scores);
  double n_pairs_won = 0;
  double n_own = 0;
  double n_others = 0;
  for (auto run = scores.begin(); run != scores.end();) {
    const auto first_own = std::lower_bound(run, scores.end(), std::pair(run->first, true));
    const auto end = std::upper_bound(run, scores.end(), std::pair(run->first, true));
    const auto own = static_cast<double>(end - first_own);
    const auto others = static_cast<double>(first_own - run);
    n_pairs_won += own * (n_others + others / 2);
    n_own += own;
    n_others += others;
    run = end;
  }
  return n_others > 0 ? n_pairs_won / (n_own * n_others) : 0.5;
}

// Where each of `names` is among the `known` ones, to which any other is added. Two files may spell
// a name in different case; an exact match comes first.
std::vector<Index> matched_positions(const std::vector<std::string>& names,
                                     std::vector<std::string>& known) {
  std::map<std::string, Index> places;
  for (Index k = 0; k < std::ssize(known); ++k) places[known[k]] = k;
  for (Index k = 0; k < std::ssize(known); ++k) places.emplace(spelling_key(known[k]), k);
  std::vector<Index> positions;
  for (const std::string& name : names) {
    const auto found = places.contains(name) ? places.find(name) : places.find(spelling_key(name));
    positions.push_back(found != places.end() ? found->second : std::ssize(known));
    if (found == places.end()) known.push_back(name);
  }
  return positions;
}

class ClassMetrics final : public MetricAccumulator {
 public:
  explicit ClassMetrics(const ClassTargets& truth) : truth_(truth) {}

  void add(std::span<const Index> rows, const Matrix<double>& predicted,
           const std::vector<std::string>& classes) override {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    const std::vector<Index> position = matched_positions(classes, classes_);
    Index right = 0;
    const Index first = log_odds_.rows();
    const Index n_true = std::ssize(truth_.names);
    log_odds_.reshape(first + predicted.rows(), n_true);
    for (Index i = 0; i < predicted.rows(); ++i) {
      std::vector<double> own(classes_.size());
      for (Index k = 0; k < predicted.cols(); ++k) own[position[k]] += predicted(i, k);
      total_loss_ -= std::log(std::max(own[truth_.indices[rows[i]]], min_scored_probability));
      for (Index k = 0; k < n_true; ++k)
        log_odds_(first + i, k) = static_cast<float>(std::log(own[k] / std::max(1 - own[k], 0.0)));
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
      if (support[k] == 0) continue;
      evaluation.balanced_accuracy += ratio(hits, support[k]);
      evaluation.f1_macro += ratio(2 * hits, support[k] + chosen[k]);
      evaluation.auc += auc_of(k);
    }
    for (double* mean : {&evaluation.balanced_accuracy, &evaluation.f1_macro, &evaluation.auc})
      *mean /= static_cast<double>(n_classes - std::ranges::count(support, 0));
    evaluation.log_loss = total_loss_ / static_cast<double>(n);
    evaluation.baseline_accuracy = ratio(std::ranges::max(support), n);
    evaluation.accuracy = ratio(right, n);
    evaluation.accuracy_std = sample_deviation(split_accuracies_);
    evaluation.kappa = chance < 1 ? (evaluation.accuracy - chance) / (1 - chance) : 0;
    const std::set<Index> distinct(rows_.begin(), rows_.end());
    evaluation.accuracy_interval =
        wilson_interval(evaluation.accuracy, static_cast<double>(distinct.size()));
    return evaluation;
  }

 private:
  double auc_of(Index k) const {
    std::vector<std::pair<float, bool>> scores(rows_.size());
    for (Index i = 0; i < std::ssize(rows_); ++i)
      scores[i] = {log_odds_(i, k), truth_.indices[rows_[i]] == k};
    return area_under_curve(std::move(scores));
  }

  const ClassTargets& truth_;
  // Scored rows x true classes. Unlike probabilities near 1, they keep their order in a float.
  Matrix<float> log_odds_;
  double total_loss_ = 0;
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
    append_rows(predicted, predicted_);
  }

  Evaluation result() const override {
    const std::set<Index> distinct(rows_.begin(), rows_.end());
    const ValueScores scores =
        value_scores(take(truth_.values, rows_), predicted_, static_cast<double>(distinct.size()));
    return {.n_scored = std::ssize(rows_),
            .rmse = scores.rmse,
            .r2 = scores.r2,
            .baseline_rmse = scores.baseline_rmse,
            .rmse_interval = scores.rmse_interval,
            .r2_interval = scores.r2_interval};
  }

 private:
  const ValueTargets& truth_;
  std::vector<Index> rows_;
  Matrix<double> predicted_;
};

class TagMetrics final : public MetricAccumulator {
 public:
  explicit TagMetrics(const ValueTargets& truth) : truth_(truth) {}

  void add(std::span<const Index> rows, const Matrix<double>& predicted,
           const std::vector<std::string>& classes) override {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
    const std::vector<Index> position = matched_positions(classes, tags_);
    for (Index i = 0; i < predicted.rows(); ++i) {
      std::vector<Index>& given = given_.emplace_back();
      for (Index k = 0; k < predicted.cols(); ++k) {
        if (predicted(i, k) == 1) given.push_back(position[k]);
      }
    }
  }

  Evaluation result() const override {
    const Index n = std::ssize(rows_);
    Matrix<double> truth(n, std::ssize(tags_));
    Matrix<double> predicted = truth;
    Index n_right = 0;
    for (Index i = 0; i < n; ++i) {
      std::ranges::copy(truth_.values.row(rows_[i]), truth.row(i).begin());
      for (const Index k : given_[i]) predicted(i, k) = 1;
      n_right += std::ranges::equal(truth.row(i), predicted.row(i)) ? 1 : 0;
    }
    const auto n_distinct = static_cast<double>(std::set(rows_.begin(), rows_.end()).size());
    const MicroF1 micro = micro_f1(truth, predicted, n_distinct);
    Evaluation evaluation{.n_scored = n,
                          .accuracy = ratio(n_right, n),
                          .accuracy_interval = wilson_interval(ratio(n_right, n), n_distinct),
                          .classes = tags_,
                          .f1_micro = micro.score,
                          .f1_micro_interval = micro.interval,
                          .baseline_f1_micro = micro.baseline};
    score_each(transposed<double>(truth.view()), transposed<double>(predicted.view()), evaluation);
    return evaluation;
  }

 private:
  // Both are tags x rows.
  static void score_each(const Matrix<double>& truth, const Matrix<double>& predicted,
                         Evaluation& evaluation) {
    Index n_present = 0;
    for (Index k = 0; k < truth.rows(); ++k) {
      const Index hits = std::lround(dot<double>(truth.row(k), predicted.row(k)));
      const Index support = std::ranges::count(truth.row(k), 1);
      const Index chosen = std::ranges::count(predicted.row(k), 1);
      evaluation.per_class.push_back({ratio(hits, chosen), ratio(hits, support), support});
      evaluation.f1_macro += ratio(2 * hits, support + chosen);
      n_present += support > 0 ? 1 : 0;
    }
    evaluation.f1_macro *= ratio(1, n_present);
  }

  const ValueTargets& truth_;
  std::vector<std::string> tags_ = truth_.tags;
  std::vector<Index> rows_;
  std::vector<std::vector<Index>> given_;  // For each of those, its predicted tags.
};

}  // namespace

std::unique_ptr<MetricAccumulator> MetricAccumulator::of(const Targets& truth) {
  using Result = std::unique_ptr<MetricAccumulator>;
  return match(
      truth.kind,
      [](const ClassTargets& own) -> Result { return std::make_unique<ClassMetrics>(own); },
      [](const ValueTargets& own) -> Result {
        if (own.tags.empty()) return std::make_unique<ValueMetrics>(own);
        return std::make_unique<TagMetrics>(own);
      });
}

}  // namespace ulmus

#include "trust/class_scores.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "trust/correctness.hpp"

namespace ulmus {
namespace {

// Without a floor, one confident miss would be all of the log loss.
constexpr double min_scored_probability = 0.001;

double sample_deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum(values) / count;
  double total = 0;
  for (const double value : values) total += square(value - mean);
  return count > 1 ? std::sqrt(total / (count - 1)) : 0;
}

struct RankedRow {
  double score;
  bool is_member;
  double weight;
};

// The chance that a row of a class scores above one of another, with ties counting half.
double area_under_curve(std::vector<RankedRow> rows) {
  std::ranges::sort(rows, {}, &RankedRow::score);
  double n_pairs_won = 0;
  double n_members = 0;
  double n_others = 0;
  for (auto row = rows.begin(); row != rows.end();) {
    double members = 0;
    double others = 0;
    const double score = row->score;
    do {
      (row->is_member ? members : others) += row->weight;
    } while (++row != rows.end() && row->score == score);
    n_pairs_won += members * (n_others + others / 2);
    n_members += members;
    n_others += others;
  }
  return n_others > 0 ? n_pairs_won / (n_members * n_others) : 0.5;
}

// Fills in all that follows from the confusion matrix, and from each true class's AUC.
void score_each_class(const Matrix<double>& confusion, const std::function<double(Index)>& auc_of,
                      ClassScores& scores) {
  const Index n_classes = confusion.rows();
  scores.confusion = Matrix<Index>(n_classes, n_classes);
  std::vector<double> support(n_classes);
  std::vector<double> chosen(n_classes);
  for (Index k = 0; k < n_classes * n_classes; ++k) {
    scores.confusion.flat()[k] = std::lround(confusion.flat()[k]);
    support[k / n_classes] += confusion.flat()[k];
    chosen[k % n_classes] += confusion.flat()[k];
  }
  const double n = sum(support);
  const auto n_scored_classes = static_cast<double>(n_classes - std::ranges::count(support, 0));
  double chance = 0;
  for (Index k = 0; k < n_classes; ++k) {
    const double hits = confusion(k, k);
    const auto share_of = [hits](double total) { return total > 0 ? hits / total : 0; };
    chance += support[k] / n * chosen[k] / n;
    scores.per_class.push_back(
        {share_of(chosen[k]), share_of(support[k]), std::lround(support[k])});
    if (support[k] == 0) continue;
    scores.balanced_accuracy += share_of(support[k]);
    scores.f1_macro += 2 * share_of(support[k] + chosen[k]);
    scores.auc += auc_of(k);
  }
  for (double* mean : {&scores.balanced_accuracy, &scores.f1_macro, &scores.auc})
    *mean /= n_scored_classes;
  scores.baseline_accuracy = std::ranges::max(support) / n;
  scores.accuracy = std::min(trace(confusion) / n, 1.0);
  scores.kappa = chance < 1 ? (scores.accuracy - chance) / (1 - chance) : 0;
}

}  // namespace

ClassScores score_classes(const Targets& truth, std::span<const ScoredSplit> splits) {
  const std::vector<std::int32_t>& labels = truth.classes().indices;
  ClassScores scores{.classes = truth.classes().names};
  std::vector<std::vector<Index>> positions;
  for (const ScoredSplit& split : splits)
    positions.push_back(matched_positions(split.names, scores.classes));
  // For each split and class, the results' columns. A model may have two spellings of one class.
  std::vector columns(splits.size(), std::vector<std::vector<Index>>(scores.classes.size()));
  const auto chance_of = [&](std::size_t s, Index i, Index k) {
    double chance = 0;
    for (const Index j : columns[s][k]) chance += splits[s].results(i, j);
    return chance;
  };
  const std::vector<Index> rows = scored_rows(splits);
  const std::vector<double> weights = audit_weights(truth, rows);
  Matrix<double> confusion(std::ssize(scores.classes), std::ssize(scores.classes));
  std::vector<double> accuracies;
  std::vector<Prediction> predictions;
  for (std::size_t s = 0; s < splits.size(); ++s) {
    const Matrix<double>& results = splits[s].results;
    for (Index j = 0; j < results.cols(); ++j) columns[s][positions[s][j]].push_back(j);
    const std::vector<Prediction> of_split = predictions_of(results);
    Index n_right = 0;
    for (Index i = 0; i < results.rows(); ++i) {
      const Index label = labels[splits[s].rows[i]];
      const double weight = weights[predictions.size()];
      scores.log_loss -=
          weight * std::log(std::max(chance_of(s, i, label), min_scored_probability));
      const Index predicted = positions[s][predictions.emplace_back(of_split[i]).label];
      confusion(label, predicted) += weight;
      n_right += predicted == label ? 1 : 0;
    }
    accuracies.push_back(ratio(n_right, results.rows()));
  }
  const auto auc_of = [&](Index k) {
    std::vector<RankedRow> ranked;
    for (std::size_t s = 0; s < splits.size(); ++s) {
      for (Index i = 0; i < splits[s].results.rows(); ++i)
        ranked.push_back(
            {chance_of(s, i, k), labels[splits[s].rows[i]] == k, weights[ranked.size()]});
    }
    return area_under_curve(std::move(ranked));
  };
  score_each_class(confusion, auc_of, scores);
  scores.log_loss /= static_cast<double>(rows.size());
  scores.accuracy_std = sample_deviation(accuracies);
  scores.accuracy_interval =
      wilson_interval(scores.accuracy, static_cast<double>(count_independent(truth, rows)) *
                                           audit_efficiency(predictions, weights));
  return scores;
}

}  // namespace ulmus

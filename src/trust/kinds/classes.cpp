// One class for each row. A result is the classes' probabilities.
#include <algorithm>
#include <cmath>
#include <functional>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile.hpp"
#include "trust/acceptance.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

// Whether rows give their class more probability than they would give a shuffled label: the
// normal approximation to a permutation test. A shift of the class sizes does not sway it.
bool follows_classes(Matrix<double> probabilities, const std::vector<std::int32_t>& truth) {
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
      variance += shares[k] * square(row[k] - by_chance) * n / (n - 1);
  }
  return agreement > guessing_z * std::sqrt(variance) + 1e-9;
}

// Good and Turing's estimate of the share of rows in classes without a label.
double unseen_share(const Targets& targets) {
  return ratio(std::ranges::count(stratum_sizes(targets), 1), std::ssize(labeled_rows(targets)));
}

// The mean probability of each class among the inferred rows. Without those, or if weights have
// skewed them, it is the class's share of the labels.
std::vector<double> expected_shares(const TestedFit& fit) {
  if (!fit.inferred.empty() && fit.targets.weights.empty() && fit.weighting == ClassWeight::none)
    return mean_row(MatrixRows<double>(fit.inferred));
  const std::vector<Index> sizes = stratum_sizes(fit.targets);
  std::vector<double> shares(sizes.begin(), sizes.end());
  scale_by(1 / sum(shares), shares);
  return shares;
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

// Without a floor, one confident miss would be all of the log loss.
constexpr double min_scored_probability = 0.001;

double sample_deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum(values) / count;
  double total = 0;
  for (const double value : values) total += square(value - mean);
  return count > 1 ? std::sqrt(total / (count - 1)) : 0;
}

// The chance that a row of a class scores above one of another, with ties counting half.
double area_under_curve(std::vector<std::pair<double, bool>> scores) {
  std::ranges::sort(scores);
  double n_pairs_won = 0;
  double n_members = 0;
  double n_others = 0;
  for (auto run = scores.begin(); run != scores.end();) {
    const auto first_member = std::lower_bound(run, scores.end(), std::pair(run->first, true));
    const auto end = std::upper_bound(run, scores.end(), std::pair(run->first, true));
    const auto members = static_cast<double>(end - first_member);
    const auto others = static_cast<double>(first_member - run);
    n_pairs_won += members * (n_others + others / 2);
    n_members += members;
    n_others += others;
    run = end;
  }
  return n_others > 0 ? n_pairs_won / (n_members * n_others) : 0.5;
}

// Fills in all that follows from the confusion matrix, and from each true class's AUC.
void score_each_class(const std::function<double(Index)>& auc_of, ClassScores& scores) {
  const Index n_classes = scores.confusion.rows();
  std::vector<Index> support(n_classes);
  std::vector<Index> chosen(n_classes);
  for (Index k = 0; k < n_classes * n_classes; ++k) {
    support[k / n_classes] += scores.confusion.flat()[k];
    chosen[k % n_classes] += scores.confusion.flat()[k];
  }
  const Index n = std::lround(sum(support));
  const auto n_scored_classes = static_cast<double>(n_classes - std::ranges::count(support, 0));
  Index n_right = 0;
  double chance = 0;
  for (Index k = 0; k < n_classes; ++k) {
    const Index hits = scores.confusion(k, k);
    n_right += hits;
    chance += ratio(support[k], n) * ratio(chosen[k], n);
    scores.per_class.push_back({ratio(hits, chosen[k]), ratio(hits, support[k]), support[k]});
    if (support[k] == 0) continue;
    scores.balanced_accuracy += ratio(hits, support[k]);
    scores.f1_macro += ratio(2 * hits, support[k] + chosen[k]);
    scores.auc += auc_of(k);
  }
  for (double* mean : {&scores.balanced_accuracy, &scores.f1_macro, &scores.auc})
    *mean /= n_scored_classes;
  scores.baseline_accuracy = ratio(std::ranges::max(support), n);
  scores.accuracy = ratio(n_right, n);
  scores.kappa = chance < 1 ? (scores.accuracy - chance) / (1 - chance) : 0;
}

class ClassKind final : public TargetKind {
  std::optional<Assessment> assess(const TestedFit& fit) const override {
    const auto& [targets, held_out, inferred, weighting, no_thresholds, is_sample] = fit;
    const std::vector<std::int32_t> truth = take(targets.classes().indices, held_out.rows);
    std::vector<Prediction> predictions = predictions_of(held_out.results);
    const Correctness correctness(predictions, truth, targets.n_outputs());
    const Index n = std::ssize(truth);
    Index n_right = 0;
    for (Index i = 0; i < n; ++i) n_right += predictions[i].label == truth[i] ? 1 : 0;

    const std::vector<Prediction> others = predictions_of(inferred);
    predictions.insert(predictions.end(), others.begin(), others.end());

    // The unlabelled rows may be easier or harder than the labelled ones, and had all the labels.
    // Their confidence tells that, unless it tells nothing at all.
    const bool is_informative = follows_classes(held_out.results, truth);
    double accuracy = ratio(n_right, n);
    if (is_informative && !others.empty()) {
      accuracy = 0;
      for (const Prediction other : others)
        accuracy += correctness.chance(other) * ratio(1, inferred.rows());
    }
    // Rows of an unseen class are all wrong, and low confidence allows for about half of that.
    if (!is_sample) accuracy *= 1 - unseen_share(targets) / 2;
    const auto [low, high] = wilson_interval(accuracy, fit.effective_count());
    Assessment assessment;
    // If the labels are no fair sample, their score is far off, and the truth is often between.
    assessment.estimate = {n,
                           accuracy,
                           {std::min(low, ratio(n_right, n)), std::max(high, ratio(n_right, n))},
                           std::ranges::max(expected_shares(fit))};
    Estimate& estimate = assessment.estimate;
    estimate.beats_guessing = is_informative || estimate.interval[0] > estimate.baseline;
    assessment.thresholds =
        acceptance_thresholds(correctness, std::move(predictions), targets.n_outputs());
    return assessment;
  }
  Scores score(const Targets& targets, std::span<const ScoredSplit> splits) const override {
    const ClassTargets& truth = targets.classes();
    ClassScores scores{.classes = truth.names};
    std::vector<std::vector<Index>> positions;
    for (const ScoredSplit& split : splits)
      positions.push_back(matched_positions(split.names, scores.classes));
    scores.confusion = Matrix<Index>(std::ssize(scores.classes), std::ssize(scores.classes));
    const std::vector<Index> rows = scored_rows(splits);
    // For each split and class, the results' columns. A model may have two spellings of one class.
    std::vector columns(splits.size(), std::vector<std::vector<Index>>(scores.classes.size()));
    const auto chance_of = [&](std::size_t s, Index i, Index k) {
      double chance = 0;
      for (const Index j : columns[s][k]) chance += splits[s].results(i, j);
      return chance;
    };
    std::vector<double> accuracies;
    for (std::size_t s = 0; s < splits.size(); ++s) {
      const Matrix<double>& results = splits[s].results;
      for (Index j = 0; j < results.cols(); ++j) columns[s][positions[s][j]].push_back(j);
      Index n_right = 0;
      for (Index i = 0; i < results.rows(); ++i) {
        const Index label = truth.indices[splits[s].rows[i]];
        scores.log_loss -= std::log(std::max(chance_of(s, i, label), min_scored_probability));
        const Index predicted = positions[s][argmax(results.row(i))];
        ++scores.confusion(label, predicted);
        n_right += predicted == label ? 1 : 0;
      }
      accuracies.push_back(ratio(n_right, results.rows()));
    }
    const auto auc_of = [&](Index k) {
      std::vector<std::pair<double, bool>> ranked;
      for (std::size_t s = 0; s < splits.size(); ++s) {
        for (Index i = 0; i < splits[s].results.rows(); ++i)
          ranked.emplace_back(chance_of(s, i, k), truth.indices[splits[s].rows[i]] == k);
      }
      return area_under_curve(std::move(ranked));
    };
    score_each_class(auc_of, scores);
    scores.log_loss /= static_cast<double>(rows.size());
    scores.accuracy_std = sample_deviation(accuracies);
    scores.accuracy_interval = wilson_interval(scores.accuracy, count_distinct(rows));
    return scores;
  }
  // A wrong label is any other class. A few labels may miss some of a class's regions, and a right
  // label there looks wrong. So a label's probability is shrunk towards uniform, by how often its
  // class's other labels are missed, over their number.
  std::vector<double> doubts(const Targets& targets, const HeldOut& held_out) const override {
    const std::vector<std::int32_t> labels = take(targets.classes().indices, held_out.rows);
    const std::vector<Prediction> predicted = predictions_of(held_out.results);
    const Index n_classes = held_out.results.cols();
    std::vector<Index> sizes(n_classes);
    std::vector<Index> n_missed(n_classes);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      ++sizes[labels[i]];
      n_missed[labels[i]] += predicted[i].label != labels[i] ? 1 : 0;
    }
    const double noise = noise_rate(predicted, labels) * ratio(1, n_classes - 1);
    std::vector<double> all;
    for (Index i = 0; i < std::ssize(labels); ++i) {
      const std::int32_t k = labels[i];
      const double missed = ratio(n_missed[k] - (predicted[i].label != k ? 1 : 0), sizes[k] - 1);
      const double shrinkage = missed / (static_cast<double>(sizes[k]) + missed);
      // A fit to noisy labels leaves each class their share. This takes it off, and stays positive.
      const double noisy = std::clamp(held_out.results(i, k), 1e-100, 1.0);
      const double chance =
          (1 - shrinkage) * square(noisy) / (noisy + noise) + shrinkage * ratio(1, n_classes);
      all.push_back(posterior_doubt((1 - chance) * ratio(1, n_classes - 1), chance));
    }
    return all;
  }

  std::vector<Index> chosen(std::span<const double> result,
                            const Legend& /*legend*/) const override {
    return {argmax(result)};
  }
  double confidence(std::span<const double> result, const Legend& /*legend*/) const override {
    return result[argmax(result)];
  }
  std::string text(std::span<const double> result, const Legend& legend) const override {
    return legend.names[argmax(result)];
  }

  std::string_view noun() const override { return "class"; }
  std::string_view score_name() const override { return "accuracy"; }
  std::string baseline_text(const Estimate& estimate, const TestedFit& fit) const override {
    return fmt::format("{} would score about {:.1f}%",
                       shown(fit.targets.names()[argmax(expected_shares(fit))]),
                       100 * estimate.baseline);
  }
};

}  // namespace

const TargetKind& class_kind() {
  static const ClassKind kind;
  return kind;
}

}  // namespace ulmus

// One class for each row. A result is the classes' probabilities.
#include <algorithm>
#include <cmath>
#include <functional>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "trust/class_assessment.hpp"
#include "trust/class_scores.hpp"
#include "trust/correctness.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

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

class ClassKind final : public TargetKind {
  std::optional<Assessment> assess(const TestedFit& fit) const override {
    return assess_classes(fit);
  }
  Scores score(const Targets& truth, std::span<const ScoredSplit> splits) const override {
    return score_classes(truth, splits);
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
  // How much more probable the present classes are than the earlier ones.
  double gain(const ScoredSplit& now, const ScoredSplit& earlier,
              const Estimate& /*estimate*/) const override {
    double total = 0;
    for (Index i = 0; i < now.results.rows(); ++i)
      total +=
          std::ranges::max(now.results.row(i)) - now.results(i, argmax(earlier.results.row(i)));
    return total * ratio(1, now.results.rows());
  }

  std::vector<Index> chosen(std::span<const double> result,
                            const Legend& /*legend*/) const override {
    return {argmax(result)};
  }
  double confidence(std::span<const double> result, const Legend& /*legend*/) const override {
    return result[argmax(result)];
  }
  std::vector<Prediction> predictions(MatrixView<const double> results,
                                      const Legend& /*legend*/) const override {
    return predictions_of(results);
  }
  std::string text(std::span<const double> result, const Legend& legend) const override {
    return legend.names[argmax(result)];
  }

  std::string_view noun() const override { return "class"; }
  std::string_view score_name() const override { return "accuracy"; }
  std::string baseline_text(const Assessment& assessment, const Legend& legend) const override {
    const Index largest = argmax(transformed(assessment.shares, &OpenShare::share));
    return fmt::format("{} would score about {:.1f}%", shown(legend.names[largest]),
                       100 * assessment.estimate.baseline);
  }
};

}  // namespace

const TargetKind& class_kind() {
  static const ClassKind kind;
  return kind;
}

}  // namespace ulmus

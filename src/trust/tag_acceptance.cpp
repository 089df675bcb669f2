#include "trust/tag_acceptance.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "trust/acceptance.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

// Entry j is the confidence that the row's j surest tags are all right, so it falls from 1.
std::vector<double> joint_confidences(std::vector<double> confidences) {
  std::ranges::sort(confidences, std::greater());
  std::vector<double> joint{1};
  for (const double confidence : confidences) joint.push_back(joint.back() * confidence);
  return joint;
}

Index count_sure_tags(const std::vector<double>& joint, double min_confidence) {
  return std::ranges::upper_bound(joint.begin() + 1, joint.end(), min_confidence, std::greater()) -
         (joint.begin() + 1);
}

struct TestedTags {
  std::vector<double> joint;
  Index n_right;  // Of the surest tags, before the first that is wrong.
};

std::vector<TestedTags> tested_tags(const TestedFit& fit) {
  std::vector<TestedTags> rows;
  for (Index i = 0; i < fit.held_out.results.rows(); ++i) {
    const std::span<const double> result = fit.held_out.results.row(i);
    const std::span<const double> label = fit.targets.values().row(fit.held_out.rows[i]);
    const std::vector<double> confidences = tag_confidences(result, fit.tag_thresholds);
    const std::vector<Index> order = largest_first(confidences);
    const auto wrong = std::ranges::find_if(
        order, [&](Index k) { return (result[k] >= fit.tag_thresholds[k]) != (label[k] == 1); });
    rows.push_back({joint_confidences(confidences), wrong - order.begin()});
  }
  return rows;
}

// Each row predicts class 0, that its sure tags are all right. Class 1 is that they are not.
Correctness correctness_of_sure_tags(const std::vector<TestedTags>& rows, double min_confidence,
                                     Index n_independent) {
  std::vector<Prediction> predictions;
  std::vector<std::int32_t> truth;
  for (const auto& [joint, n_right] : rows) {
    const Index n_sure = count_sure_tags(joint, min_confidence);
    predictions.push_back({0, joint[n_sure]});
    truth.push_back(n_sure <= n_right ? 0 : 1);
  }
  return {predictions, truth, ratio(n_independent, std::ssize(rows)), 1};
}

}  // namespace

std::vector<double> tag_confidences(std::span<const double> probabilities,
                                    std::span<const double> thresholds) {
  return transformed(all_indices(std::ssize(probabilities)), [&](Index k) {
    return probabilities[k] >= thresholds[k] ? probabilities[k] : 1 - probabilities[k];
  });
}

std::vector<Index> doubtful_tags(const std::vector<double>& confidences, double min_confidence) {
  const std::vector<Index> order = largest_first(confidences);
  return {order.rbegin(),
          order.rend() - count_sure_tags(joint_confidences(confidences), min_confidence)};
}

Matrix<double> tag_acceptance_thresholds(const TestedFit& fit) {
  const std::vector<TestedTags> rows = tested_tags(fit);
  Matrix<double> results = fit.held_out.results;
  append_rows(fit.inferred, results);
  Matrix<double> thresholds =
      acceptance_thresholds(correctness_of_sure_tags(rows, 0, fit.n_independent),
                            tag_kind().predictions(results, {{}, fit.tag_thresholds}),
                            n_tag_acceptances, fit.uncovered_share);
  // A higher rate never checks fewer tags.
  double least = 0;
  for (Index j = 0; j < n_accepted_rates; ++j) {
    const double rate = accepted_rate(j);
    least =
        std::max(least, least_confidence(correctness_of_sure_tags(rows, rate, fit.n_independent),
                                         rate, fit.uncovered_share));
    thresholds(unchecked_tags, j) = least;
  }
  return thresholds;
}

}  // namespace ulmus

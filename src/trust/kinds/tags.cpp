// Any number of tags for each row. A result is each tag's probability.
#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "core/tag_cells.hpp"
#include "linalg/kernels.hpp"
#include "trust/tag_acceptance.hpp"
#include "trust/tag_scores.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

// The thresholds rest on the probabilities of at most this many unlabelled rows.
constexpr Index max_threshold_rows = 20'000;

// Both matrices are rows x tags, of 0 and 1.
void score_each_tag(const Matrix<double>& truth, const Matrix<double>& predicted,
                    std::span<const double> weights, TagScores& scores) {
  Index n_present = 0;
  for (Index k = 0; k < truth.cols(); ++k) {
    double hits = 0;
    double support = 0;
    double chosen = 0;
    for (Index i = 0; i < truth.rows(); ++i) {
      hits += weights[i] * truth(i, k) * predicted(i, k);
      support += weights[i] * truth(i, k);
      chosen += weights[i] * predicted(i, k);
    }
    const auto share_of = [hits](double total) { return total > 0 ? hits / total : 0; };
    scores.per_tag.push_back({share_of(chosen), share_of(support), std::lround(support)});
    scores.f1_macro += 2 * share_of(support + chosen);
    n_present += support > 0 ? 1 : 0;
  }
  scores.f1_macro *= ratio(1, n_present);
}

class TagKind final : public TargetKind {
  // 1 for each tag that a row is given, and 0 for the others.
  Matrix<double> indicators(const Matrix<double>& results,
                            std::span<const double> thresholds) const {
    Matrix<double> marks(results.rows(), results.cols());
    for (Index i = 0; i < results.rows(); ++i) {
      for (const Index k : chosen(results.row(i), {{}, thresholds})) marks(i, k) = 1;
    }
    return marks;
  }

  Calibration calibrate(const Job& job, const Targets& targets,
                        const RowResults& results) const override {
    const std::vector<Index> open = unlabeled_rows(targets);
    Random random(job.options.seed, Stream::samples);
    Matrix<double> unseen = take(results.all, random.sample(open, max_threshold_rows));
    append_rows(results.held_out.results, unseen);
    // Where the fit saw every label, its scores stand in, or else the labels that they are near.
    if (unseen.empty()) unseen = results.all.empty() ? targets.values() : results.all;
    return calibrate_tags(job, targets, results.held_out, std::move(unseen));
  }
  bool calibrates_on_rows() const override { return true; }

  std::optional<Assessment> assess(const TestedFit& fit) const override {
    const auto& [rows, results] = fit.held_out;
    const MicroF1 f1 =
        micro_f1(given_results(fit.targets, rows), indicators(results, fit.tag_thresholds),
                 fit.weights, fit.effective_count());
    Assessment assessment;
    assessment.shares = open_shares(fit);
    assessment.estimate = {fit.n_independent, f1.score, f1.interval, f1.baseline,
                           f1.interval[0] > f1.baseline};
    assessment.thresholds = tag_acceptance_thresholds(fit);
    return assessment;
  }

  Scores score(const Targets& truth, std::span<const ScoredSplit> splits) const override {
    TagScores scores{.tags = std::vector(truth.names().begin(), truth.names().end())};
    for (const ScoredSplit& split : splits) matched_positions(split.names, scores.tags);
    const std::vector<Index> rows = scored_rows(splits);
    Matrix<double> given(std::ssize(rows), std::ssize(scores.tags));
    Matrix<double> predicted = given;
    Index at = 0;
    const std::vector<double> weights = audit_weights(truth, rows);
    std::vector<Prediction> of_rows;
    double n_right = 0;
    for (const ScoredSplit& split : splits) {
      const std::vector<Index> positions = matched_positions(split.names, scores.tags);
      for (Index i = 0; i < split.results.rows(); ++i, ++at) {
        std::ranges::copy(truth.values().row(rows[at]), given.row(at).begin());
        for (const Index k : chosen(split.results.row(i), {{}, split.thresholds}))
          predicted(at, positions[k]) = 1;
        n_right += std::ranges::equal(given.row(at), predicted.row(at)) ? weights[at] : 0;
        of_rows.push_back({0, confidence(split.results.row(i), {{}, split.thresholds})});
      }
    }
    const auto n_independent = static_cast<double>(count_independent(truth, rows));
    const MicroF1 f1 = micro_f1(given, predicted, weights, n_independent);
    scores.f1_micro = f1.score;
    scores.f1_micro_interval = f1.interval;
    scores.baseline_f1_micro = f1.baseline;
    scores.accuracy = std::min(n_right / sum(weights), 1.0);
    scores.accuracy_interval =
        wilson_interval(scores.accuracy, n_independent * audit_efficiency(of_rows, weights));
    score_each_tag(given, predicted, weights, scores);
    return scores;
  }

  // A wrong label has one tag too many or, as often, one too few. Any tag that the truth lacks may
  // be the one added, and any that it has the one left out. With p the probability of what the
  // label says of a tag, turning that tag makes the label (1 - p) / p times as likely.
  std::vector<double> doubts(const Targets& targets, const HeldOut& held_out) const override {
    std::vector<double> all;
    for (Index i = 0; i < held_out.results.rows(); ++i) {
      const std::span<const double> label = targets.values().row(held_out.rows[i]);
      double mean_ratio = 0;
      const Index n_given = std::ranges::count(label, 1);
      for (Index k = 0; k < std::ssize(label); ++k) {
        const double chance = label[k] == 1 ? held_out.results(i, k) : 1 - held_out.results(i, k);
        const Index n_candidates = 1 + (label[k] == 1 ? std::ssize(label) - n_given : n_given);
        mean_ratio += (1 - chance) / chance * ratio(1, 2 * n_candidates);
      }
      all.push_back(posterior_doubt(mean_ratio, 1));
    }
    return all;
  }
  // The present probabilities stand for the truth, and score both choices of tags.
  double gain(const ScoredSplit& now, const ScoredSplit& earlier,
              const Estimate& /*estimate*/) const override {
    const auto expected_f1 = [&](const ScoredSplit& fit) {
      return micro_f1(now.results, indicators(fit.results, fit.thresholds), {}, 1).score;
    };
    return std::max(expected_f1(now) - expected_f1(earlier), 0.0);
  }

  std::vector<Index> chosen(std::span<const double> result, const Legend& legend) const override {
    return indices_where(std::ssize(result), [&](Index k) {
      return result[k] >= (legend.thresholds.empty() ? 1 : legend.thresholds[k]);
    });
  }
  // The tags are taken to be independent.
  double confidence(std::span<const double> result, const Legend& legend) const override {
    double all_right = 1;
    for (const double of_tag : tag_confidences(result, legend.thresholds)) all_right *= of_tag;
    return all_right;
  }
  std::string text(std::span<const double> result, const Legend& legend) const override {
    return tags_text(legend.names, result, legend.thresholds);
  }

  std::string_view noun() const override { return "tag"; }
  std::string_view score_name() const override { return "micro F1"; }
  std::string baseline_text(const Assessment& assessment, const Legend& /*legend*/) const override {
    return fmt::format("the commonest tags would score about {:.1f}%",
                       100 * assessment.estimate.baseline);
  }
};

}  // namespace

const TargetKind& tag_kind() {
  static const TagKind kind;
  return kind;
}

}  // namespace ulmus

// Any number of tags for each row. A result is each tag's probability.
#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "core/tag_cells.hpp"
#include "linalg/kernels.hpp"
#include "trust/tag_scores.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

// The thresholds rest on the probabilities of at most this many unlabelled rows.
constexpr Index max_threshold_rows = 20'000;

// Both matrices are tags x rows.
void score_each_tag(const Matrix<double>& truth, const Matrix<double>& predicted,
                    TagScores& scores) {
  Index n_present = 0;
  for (Index k = 0; k < truth.rows(); ++k) {
    const Index hits = std::lround(dot<double>(truth.row(k), predicted.row(k)));
    const Index support = std::ranges::count(truth.row(k), 1);
    const Index chosen = std::ranges::count(predicted.row(k), 1);
    scores.per_tag.push_back({ratio(hits, chosen), ratio(hits, support), support});
    scores.f1_macro += ratio(2 * hits, support + chosen);
    n_present += support > 0 ? 1 : 0;
  }
  scores.f1_macro *= ratio(1, n_present);
}

class TagKind final : public TargetKind {
  Calibration calibrate(const Job& job, const Targets& targets,
                        const RowResults& results) const override {
    const std::vector<Index> open = unlabeled_rows(targets);
    Random random(job.options.seed, Stream::samples);
    Matrix<double> unseen = take(results.all, random.sample(open, max_threshold_rows));
    append_rows(results.held_out.results, unseen);
    return calibrate_tags(job, targets, results.held_out, unseen.empty() ? results.all : unseen);
  }
  bool calibrates_on_rows() const override { return true; }

  std::optional<Assessment> assess(const TestedFit& fit) const override {
    const auto& [rows, results] = fit.held_out;
    Matrix<double> predicted(results.rows(), results.cols());
    for (Index i = 0; i < results.rows(); ++i) {
      for (const Index k : chosen(results.row(i), {{}, fit.tag_thresholds})) predicted(i, k) = 1;
    }
    const MicroF1 f1 = micro_f1(given_results(fit.targets, rows), predicted, fit.effective_count());
    Assessment assessment;
    assessment.shares = open_shares(fit);
    assessment.estimate = {fit.n_independent, f1.score, f1.interval, f1.baseline,
                           f1.interval[0] > f1.baseline};
    return assessment;
  }

  Scores score(const Targets& truth, std::span<const ScoredSplit> splits) const override {
    TagScores scores{.tags = std::vector(truth.names().begin(), truth.names().end())};
    for (const ScoredSplit& split : splits) matched_positions(split.names, scores.tags);
    const std::vector<Index> rows = scored_rows(splits);
    Matrix<double> given(std::ssize(rows), std::ssize(scores.tags));
    Matrix<double> predicted = given;
    Index at = 0;
    Index n_right = 0;
    for (const ScoredSplit& split : splits) {
      const std::vector<Index> positions = matched_positions(split.names, scores.tags);
      for (Index i = 0; i < split.results.rows(); ++i, ++at) {
        std::ranges::copy(truth.values().row(rows[at]), given.row(at).begin());
        for (const Index k : chosen(split.results.row(i), {{}, split.thresholds}))
          predicted(at, positions[k]) = 1;
        n_right += std::ranges::equal(given.row(at), predicted.row(at)) ? 1 : 0;
      }
    }
    const auto n_independent = static_cast<double>(count_independent(truth, rows));
    const MicroF1 f1 = micro_f1(given, predicted, n_independent);
    scores.f1_micro = f1.score;
    scores.f1_micro_interval = f1.interval;
    scores.baseline_f1_micro = f1.baseline;
    scores.accuracy = ratio(n_right, std::ssize(rows));
    scores.accuracy_interval = wilson_interval(scores.accuracy, n_independent);
    score_each_tag(transposed<double>(given.view()), transposed<double>(predicted.view()), scores);
    return scores;
  }

  // A wrong label has one tag too many or too few. With p the probability of what the label says of
  // a tag, turning that tag makes the label (1 - p) / p times as likely.
  std::vector<double> doubts(const Targets& targets, const HeldOut& held_out) const override {
    std::vector<double> all;
    for (Index i = 0; i < held_out.results.rows(); ++i) {
      double mean_ratio = 0;
      for (Index k = 0; k < targets.n_outputs(); ++k) {
        const double has_tag = held_out.results(i, k);
        const double chance = targets.values()(held_out.rows[i], k) == 1 ? has_tag : 1 - has_tag;
        mean_ratio += (1 - chance) / chance * ratio(1, targets.n_outputs());
      }
      all.push_back(posterior_doubt(mean_ratio, 1));
    }
    return all;
  }

  std::vector<Index> chosen(std::span<const double> result, const Legend& legend) const override {
    return indices_where(std::ssize(result), [&](Index k) {
      return result[k] >= (legend.thresholds.empty() ? 1 : legend.thresholds[k]);
    });
  }
  // The tags are taken to be independent.
  double confidence(std::span<const double> result, const Legend& legend) const override {
    double all_right = 1;
    for (std::size_t k = 0; k < result.size(); ++k)
      all_right *= result[k] >= legend.thresholds[k] ? result[k] : 1 - result[k];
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

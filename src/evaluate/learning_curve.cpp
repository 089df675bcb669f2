#include "evaluate/learning_curve.hpp"

#include <algorithm>

#include "auto/stack.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "evaluate/split_scorer.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

CurvePoint curve_point(Index n_labels, const Scores& scores) {
  return match(
      scores,
      [&](const ValueScores& values) {
        return CurvePoint{n_labels, values.rmse, values.rmse_interval};
      },
      [&](const TagScores& tags) {
        return CurvePoint{n_labels, tags.f1_micro, tags.f1_micro_interval};
      },
      [&](const ClassScores& classes) {
        return CurvePoint{n_labels, classes.accuracy, classes.accuracy_interval};
      });
}

}  // namespace

std::vector<CurvePoint> learning_curve(const Job& job, const Samples& samples, const Targets& all,
                                       const SparseMatrix* graph, Workspaces& workspaces) {
  const Targets given = teaching_labels(all);
  if (fair_positions(given, testable_rows(given)).size() < 10 || has_order(given)) return {};
  const std::vector<Index> labeled = labeled_rows(given);
  const Index n = std::ssize(labeled);
  // Each share has some draws of the rows to hide. Which they are matters less when they are many.
  std::vector<Folds> steps;
  Random random(job.options.seed, Stream::kept_labels);
  for (const double share : {0.2, 0.4}) {
    steps.emplace_back(std::clamp<Index>(2000 / n, 1, 3));
    for (std::vector<Index>& hidden : steps.back())
      hidden = without(labeled, stratified_share(given, share, 1, 0, random));
  }
  steps.push_back(stacking_folds(job, given, tuning::max_held_out));
  std::erase_if(steps, [](const Folds& draws) {
    return draws.empty() || std::ranges::any_of(draws, &std::vector<Index>::empty);
  });

  Progress progress(job.context, "Trying fewer labels", std::ssize(steps));
  std::vector<CurvePoint> curve;
  for (const Folds& draws : steps) {
    const Index n_kept = n - std::ssize(draws[0]);
    if (!curve.empty() && n_kept <= curve.back().n_labels) continue;
    SplitScorer scorer(job.context, given);
    for (const std::vector<Index>& hidden : draws)
      scorer.score_transduction(samples, job.options, graph, hidden, workspaces);
    scorer.keep_fair_labels();
    curve.push_back(curve_point(n_kept, scorer.result().scores));
    progress.advance();
  }
  return curve;
}

}  // namespace ulmus

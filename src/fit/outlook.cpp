#include "fit/outlook.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// The gain is that of a fifth of the labels, but of at least this many, and of two for each class.
constexpr Index min_tried_labels = 30;
// Less than half a point, or that share of the error, is not worth as many labels again.
constexpr double worthwhile_gain = 0.005;

ScoredSplit results_for(const ModelFit& fit, const std::vector<Index>& rows) {
  return {rows, take(fit.results.all, rows), fit.model.classes(), fit.model.thresholds()};
}

std::vector<std::string> mostly_missed(const Overview& known) {
  std::vector<std::string> names;
  for (const ClassEstimate& of_class : known.classes) {
    if (of_class.recall.value_or(1) < 0.5) names.push_back(of_class.name);
  }
  return names;
}

}  // namespace

Outlook outlook_of(const Job& job, const FitInputs& inputs, const ModelFit& fit,
                   Workspaces& workspaces) {
  const std::vector<Index> open = rows_to_label(fit.given);
  if (open.empty()) return {};
  const Overview known = overview(fit.model);
  if (!known.estimate) return {"More labels will help, and random ones will tell the accuracy."};
  if (only_guesses(*known.estimate, fit.given.task()))
    return {"So far, nothing clearly beats guessing."};
  if (const std::vector<std::string> missed = mostly_missed(known); !missed.empty())
    return {fmt::format("More labels are needed: most rows of {} are missed.", shown_list(missed))};

  const Targets teaching = teaching_labels(fit.given);
  const Index n_labels = std::ssize(labeled_rows(teaching));
  const Index n_tried =
      std::max({min_tried_labels, 2 * std::ssize(strata(teaching)), n_labels / 5});
  if (2 * n_tried > n_labels) return {"More labels will help."};
  Random random(job.options.seed, Stream::kept_labels);
  const std::vector<Index> tried =
      stratified_share(teaching, ratio(n_tried, n_labels), 0, 1, random);
  Summary unreported;
  const ModelFit earlier = fit_model({without_progress(job.context), job.options, unreported},
                                     {inputs.samples, hiding(teaching, tried), inputs.graph},
                                     {true, for_rows_alone, &workspaces});
  if (tried.empty() || earlier.model.classes() != fit.model.classes())
    return {"More labels will help."};
  const TargetKind& kind = fit.model.data().kind();
  const double gain =
      kind.gain(results_for(fit, open), results_for(earlier, open), *known.estimate);
  const bool is_done = gain < worthwhile_gain;
  return {fmt::format("More labels {}. With {} fewer, {}.",
                      is_done ? "have stopped helping" : "are likely to help", tried.size(),
                      kind.gain_text(gain)),
          is_done};
}

}  // namespace ulmus

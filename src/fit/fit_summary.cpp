#include "fit/fit_summary.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

// Held-out rows count too, or a handful of unlabelled ones would always lack some class.
void warn_of_unpredicted_classes(const Job& job, const ModelFit& fit) {
  const std::vector<std::string>& classes = fit.model.classes();
  std::vector<std::int32_t> predicted = most_probable(fit.results.all);
  predicted = fit.results.is_inferred ? take(predicted, unlabeled_rows(fit.given))
                                      : std::vector<std::int32_t>();
  // Only a sample may be held out, and a class's only label never is.
  std::vector<bool> is_missed(classes.size(), !predicted.empty());
  for (const Index row : fit.results.held_out.rows)
    is_missed[fit.given.classes().indices[row]] = true;
  std::ranges::copy(most_probable(fit.results.held_out.results), std::back_inserter(predicted));
  for (const std::int32_t k : predicted) is_missed[k] = false;
  const std::vector<Index> missed =
      indices_where(std::ssize(classes), [&](Index k) -> bool { return is_missed[k]; });
  if (missed.empty()) return;
  warn(job.summary, {}, phrase("no row is predicted to be {}", shown_list(take(classes, missed))),
       {phrase("label more such rows"),
        phrase("make rare classes count more with {}", option("class_weight", "balanced"))});
}

}  // namespace

void summarize_fit(const Job& job, const ModelFit& fit) {
  const ModelData& model = fit.model.data();
  if (model.assessment) {
    const Estimate& estimate = model.assessment->estimate;
    const TargetKind& kind = model.kind();
    job.note("Expected {} on {}: {}, from {}.", kind.score_name(),
             rows_to_label(fit.given).empty() ? "new rows" : "the unlabelled rows",
             kind.score_text(estimate), counted(estimate.n_held_out, "held-out label"));
    job.note("Always answering {}.",
             kind.baseline_text(estimate, tested_fit(model, fit.given, fit.results)));
    if (estimate.unlabeled_rows_help)
      job.note("The unlabelled rows help: clearly more held-out labels are right with them.");
    if (only_guesses(estimate)) {
      warn(job.summary, {},
           phrase("nothing beats guessing: the {} held-out labels are predicted no better than "
                  "chance could explain",
                  estimate.n_held_out),
           {phrase("label more rows"), phrase("check the target and the columns")});
    }
  } else if (model.classifies()) {
    job.note("It takes two labels of a class to hold one out, so the accuracy is unknown.");
  }
  if (model.classifies()) warn_of_unpredicted_classes(job, fit);
}

}  // namespace ulmus

#include <algorithm>
#include <cmath>

#include "api/label_ranking.hpp"
#include "api/training.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/text.hpp"
#include "learners/elm/output_weights.hpp"
#include "schema/labels/misspellings.hpp"
#include "trust/assessment.hpp"
#include "trust/label_review.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// A fit holds out only so many labels itself. With more, each fold has a fit of its own.
std::pair<Targets, HeldOut> hold_out_all(const Job& job, const Checked& inputs,
                                         const SparseMatrix* graph) {
  const Index n_labels = std::ssize(labeled_rows(inputs.targets));
  if (n_labels <= std::min(tuning::max_held_out, validation_size(job.options))) {
    Training training =
        train(job, inputs.samples, inputs.targets, graph, false, without_networks());
    return {std::move(training.given), std::move(training.held_out)};
  }
  const Targets given = usable_targets(inputs.targets);
  const std::vector<std::vector<Index>> folds = inner_folds(given, job.options.seed);
  Progress progress(job.context, "Reviewing", std::ssize(folds));
  const Context quiet = without_progress(job.context);
  HeldOut held_out;
  Workspaces workspaces;
  for (const std::vector<Index>& fold : folds) {
    Summary unreported;
    const Training training =
        train({quiet, job.options, unreported}, inputs.samples, hiding(given, fold), graph, true,
              without_networks(), &workspaces);
    held_out.rows.insert(held_out.rows.end(), fold.begin(), fold.end());
    append_rows(take(training.results, fold), held_out.results);
    progress.advance();
  }
  return {given, std::move(held_out)};
}

void mark_misspellings(const Targets& given, std::vector<double>& doubts,
                       Matrix<double>& suggested) {
  const std::vector<std::vector<Index>> classes = strata(given);
  std::vector<Index> sizes(classes.size());
  std::ranges::transform(classes, sizes.begin(), [](const auto& own) { return std::ssize(own); });
  for (const auto& [rare, common] : misspelt_classes(given.classes().names, sizes)) {
    for (const Index row : classes[rare]) {
      // The other labels may show that it is a class of its own.
      if (!std::isnan(doubts[row]) && argmax(suggested.row(row)) == rare) continue;
      doubts[row] = 1;
      std::ranges::fill(suggested.row(row), 0);
      suggested(row, common) = 1;
    }
  }
}

}  // namespace

Review rank_labels(const Targets& given, const HeldOut& held_out) {
  std::vector<double> doubts(given.rows(), not_a_number);
  const std::vector<double> tested = label_doubts(given, held_out);
  for (std::size_t i = 0; i < tested.size(); ++i) doubts[held_out.rows[i]] = tested[i];
  Matrix<double> suggested(given.rows(), given.n_outputs(), not_a_number);
  put_rows(held_out.results, held_out.rows, suggested);
  Review ranked;
  if (const auto* classes = std::get_if<ClassTargets>(&given.kind)) {
    ranked.classes = classes->names;
    mark_misspellings(given, doubts, suggested);
  }
  ranked.rows = labeled_rows(given);
  std::ranges::stable_sort(ranked.rows, std::greater(),
                           [&](Index row) { return std::isnan(doubts[row]) ? -1 : doubts[row]; });
  ranked.doubts = take(doubts, ranked.rows);
  ranked.suggested = take(suggested, ranked.rows);
  return ranked;
}

Review review(const Context& context, const Samples& samples, const Labels& labels,
              const Options& options, const SparseMatrix* graph) {
  validate(options);
  refuse(options.task == Task::multilabel, "a review ranks classes or values, and not tags");
  Call call(context, options);
  const Job& job = call.job();
  const auto [given, held_out] =
      hold_out_all(job, checked_inputs(job, samples, labels, graph), graph);
  if (held_out.rows.empty()) {
    fail("no label can be tested, as that takes two labels{}",
         options.task == Task::classify ? " of a class" : "");
  }
  Review ranked = rank_labels(given, held_out);
  const Index n_doubted =
      std::ranges::count_if(ranked.doubts, [](double own) { return own > 0.5; });
  job.note("{} of {} {} more likely wrong than right.", n_doubted,
           counted(std::ssize(ranked.rows), "label"), n_doubted == 1 ? "is" : "are");
  const std::optional<Assessment> assessment = assess(held_out, given, {}, options.class_weight);
  if (!assessment || only_guesses(assessment->estimate))
    job.warn("nothing beats guessing at these labels, so their order says little");
  ranked.summary = call.finish();
  return ranked;
}

}  // namespace ulmus

#include "evaluate/label_ranking.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/text.hpp"
#include "schema/labels/misspellings.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

void mark_misspellings(const Targets& given, std::vector<double>& doubts,
                       Matrix<double>& suggested) {
  const std::vector<std::vector<Index>> classes = strata(given);
  for (const auto& [rare, common] : misspelt_classes(given.classes().names, stratum_sizes(given))) {
    for (const Index row : classes[rare]) {
      // A label that can be held out is judged by its row.
      if (!std::isnan(doubts[row])) continue;
      doubts[row] = 1;
      std::ranges::fill(suggested.row(row), 0);
      suggested(row, common) = 1;
    }
  }
}

}  // namespace

Review rank_labels(const ModelFit& fit) {
  const Targets& given = fit.given;
  const HeldOut& held_out = fit.results.held_out;
  std::vector<double> doubts(given.rows(), not_a_number);
  if (!held_out.rows.empty()) {
    const std::vector<double> tested = kind_of(given.task()).doubts(given, held_out);
    for (std::size_t i = 0; i < tested.size(); ++i) doubts[held_out.rows[i]] = tested[i];
  }
  Matrix<double> suggested(given.rows(), given.n_outputs(), not_a_number);
  put_rows(held_out.results, held_out.rows, suggested);
  if (given.task() == Task::classify) mark_misspellings(given, doubts, suggested);
  Review ranked{.task = given.task(),
                .classes = std::vector(given.names().begin(), given.names().end()),
                .thresholds = fit.model.thresholds()};
  ranked.rows = labeled_rows(own_labels(given));
  std::ranges::stable_sort(ranked.rows, std::greater(),
                           [&](Index row) { return std::isnan(doubts[row]) ? -1 : doubts[row]; });
  ranked.doubts = take(doubts, ranked.rows);
  ranked.suggested = take(suggested, ranked.rows);
  return ranked;
}

Review review_labels(const Job& job, const FitInputs& inputs) {
  require_own_labels(inputs.targets, "review");
  const ModelFit fit = fit_model(job, inputs, {.edit = for_review});
  if (fit.results.held_out.rows.empty()) {
    fail("no label can be tested, as that takes two labels{}",
         job.options.task == Task::classify ? " of a class" : "");
  }
  Review ranked = rank_labels(fit);
  const Index n_doubted =
      std::ranges::count_if(ranked.doubts, [](double doubt) { return doubt > 0.5; });
  job.note("{} of {} {} more likely wrong than right.", n_doubted,
           counted(std::ssize(ranked.rows), "label"), n_doubted == 1 ? "is" : "are");
  if (inputs.sampling != nullptr && inputs.sampling->n_labels_left_out > 0) {
    warn(job.summary, {},
         phrase("the sample leaves {} unreviewed",
                counted(inputs.sampling->n_labels_left_out, "label")),
         {phrase("review the file in parts")});
  }
  // Any held-out label shows whether the fit has learned something, fair or not.
  Targets all_fair = fit.given;
  for (Provenance& row : all_fair.provenance) row.asked = Asked::given;
  TestedFit tested(all_fair, fit.results.held_out);
  tested.tag_thresholds = ranked.thresholds;
  const std::optional<Assessment> assessment = assess(tested);
  if (!assessment || only_guesses(assessment->estimate, all_fair.task()))
    job.warn("nothing beats guessing at these labels, so their order says little");
  return ranked;
}

}  // namespace ulmus

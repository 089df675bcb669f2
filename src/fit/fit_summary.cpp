#include "fit/fit_summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "model/outliers.hpp"
#include "ulmus/trust.hpp"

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

// The classes that matter most to a reader: all of a few, or else the largest and the most missed.
void note_classes(const Job& job, const Model& model) {
  constexpr Index max_listed = 10;
  const std::vector<ClassEstimate> classes = overview(model).classes;
  if (classes.empty()) return;
  const auto listed = [&](const std::vector<double>& ranks, const auto& text_of) {
    std::vector<Index> order = largest_first(ranks);
    const Index n_listed = std::ssize(order) <= max_listed ? std::ssize(order) : max_listed / 2;
    const Index n_others = std::ssize(order) - n_listed;
    order.resize(n_listed);
    auto parts = transformed(take(classes, order), [&](const ClassEstimate& of_class) {
      return shown(of_class.name) + " " + text_of(of_class);
    });
    if (n_others > 0) parts.push_back(fmt::format("and {} more", n_others));
    return fmt::format("{}", fmt::join(parts, ", "));
  };
  job.note("Shares of all rows: {}.",
           listed(transformed(classes, &ClassEstimate::share), [](const ClassEstimate& of_class) {
             const auto [low, high] = of_class.interval;
             return fmt::format("{:.1f}%", 100 * of_class.share) +
                    (low < high ? fmt::format(" ({:.1f} to {:.1f})", 100 * low, 100 * high) : "");
           }));
  if (!classes[0].recall) return;
  const auto recall_of = [](const ClassEstimate& of_class) { return of_class.recall.value_or(0); };
  job.note("Expected recall, the lowest first: {}.",
           listed(transformed(classes, [&](const auto& of_class) { return -recall_of(of_class); }),
                  [&](const ClassEstimate& of_class) {
                    return fmt::format("{:.0f}%", 100 * recall_of(of_class));
                  }));
}

void note_estimate(const Job& job, const ModelFit& fit, const Assessment& assessment) {
  const ModelData& model = fit.model.data();
  const Estimate& estimate = assessment.estimate;
  const TargetKind& kind = model.kind();
  job.note("Expected {} on {}: {}, from {}.", kind.score_name(),
           rows_to_label(fit.given).empty() ? "new rows" : "the unlabelled rows",
           kind.score_text(estimate), counted(estimate.n_held_out, "held-out label"));
  job.note("Always answering {}.", kind.baseline_text(assessment, model.legend()));
  note_classes(job, fit.model);
  if (estimate.unlabeled_rows_help)
    job.note("The unlabelled rows help: clearly more held-out labels are right with them.");
  if (only_guesses(estimate, fit.given.task())) {
    warn(job.summary, {},
         phrase("nothing beats guessing: the {} held-out labels are predicted no better than "
                "chance could explain",
                estimate.n_held_out),
         {phrase("label more rows"), phrase("check the target and the columns")});
  }
}

bool has_few_entities(const Targets& given) {
  return has_entities(given) &&
         count_independent(given, labeled_rows(given)) < min_independent_labels;
}

std::vector<Phrase> advice_for_an_estimate(const ModelFit& fit) {
  // Only groups that were named reach the unlabelled rows, and so would hold an audit's too.
  if (has_few_entities(fit.given) && has_entities(take(fit.given, unlabeled_rows(fit.given))))
    return {phrase("label rows of more groups"),
            phrase("if new rows will be in these groups, name none")};
  std::vector<Phrase> advice{
      phrase("to measure it, also label the rows that suggest draws with {}", option("random"))};
  if (!has_order(fit.given) &&
      std::ranges::count(fit.model.columns(), ColumnKind::date, &Column::kind) > 0)
    advice.push_back(
        phrase("if those rows are only later, name their dates with {}", option("order")));
  return advice;
}

}  // namespace

std::string reason_for_no_estimate(const ModelFit& fit) {
  if (fit.covered.uncovered_share > max_uncovered_share)
    return "many unlabelled rows are unlike the labelled ones, which cannot speak for them";
  const std::vector<Index> labels = labeled_rows(fit.given);
  const Index n_fair = std::ssize(fair_positions(fit.given, labels));
  if (n_fair > 0 && has_few_entities(fit.given))
    return "the labels are in too few groups to test each other";
  if (n_fair < std::ssize(labels))
    return "labels that were chosen or picked are no fair test, and too few were drawn at random";
  return "it takes two labels of a class to hold one out";
}

void summarize_fit(const Job& job, const Samples& samples, const ModelFit& fit) {
  const ModelData& model = fit.model.data();
  if (!model.assessment) {
    if (model.classifies())
      job.note("It takes two labels of a class to hold one out, so the accuracy is unknown.");
  } else if (!model.assessment->is_withheld) {
    note_estimate(job, fit, *model.assessment);
  } else {
    warn(job.summary, {},
         phrase("the {} is not estimated: {}", model.kind().score_name(),
                reason_for_no_estimate(fit)),
         advice_for_an_estimate(fit));
  }
  if (fit.covered.uncovered_share > 0) {
    const Index n_rows = fit.sampling != nullptr ? fit.sampling->n_rows : count_own_rows(fit.given);
    const auto position = [&](Index row) { return fit.position(row); };
    job.note(
        "Outliers: {:.0f} rows ({:.0f}% of all), such as {}.",
        model.outlier_share * static_cast<double>(n_rows), 100 * model.outlier_share,
        fmt::to_string(fmt::join(
            example_rows(model, samples, fit.covered.rows_with(Cover::outlier), position), ", ")));
  }
  if (model.classifies()) warn_of_unpredicted_classes(job, fit);
}

}  // namespace ulmus

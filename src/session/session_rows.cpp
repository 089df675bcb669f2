#include "session/session_rows.hpp"

#include "auto/copies.hpp"
#include "auto/tuning.hpp"
#include "core/provenance.hpp"
#include "features/column_groups.hpp"

namespace ulmus {

SessionRows::SessionRows(const Job& job, const Samples& samples, const Labels& labels)
    : samples_(samples),
      options_(job.options),
      groups_(column_groups(checked_inputs(job, samples, labels, nullptr).samples)) {
  const ThreadScope threads(job.context);
  for (Index group = 0; group < std::ssize(groups_); ++group) {
    of_groups_.push_back(&workspaces_.of(job, groups_[group], named(group, labels), usual_inputs));
    of_groups_.back()->graph(job, std::ssize(labels.classes));
  }
}

NamedLabels SessionRows::named(Index group, const Labels& labels) const {
  return named_labels(groups_[group],
                      teaching_labels(targets_of(labels, Task::classify, samples_.rows())));
}

ModelFit SessionRows::fit(const Context& context, const Labels& labels) const {
  const Call call(context, options_);
  return fit_model(call.job(), checked_inputs(call.job(), samples_, labels, nullptr),
                   {true, {}, &workspaces_});
}

Snapshot SessionRows::snapshot(const Context& context, const Answers& answers,
                               const RecipeEdit& edit, bool with_outlook) const {
  const Labels labels = answers.labels();
  const Call call(context, options_);
  const FitInputs inputs = checked_inputs(call.job(), samples_, labels, nullptr);
  ModelFit full = fit_model(call.job(), inputs, {true, edit, &workspaces_});
  Outlook outlook = with_outlook ? outlook_of(call.job(), inputs, full, workspaces_) : Outlook();
  const Index group = std::min(group_position(groups_, full.model.data().groups[0].input.columns),
                               std::ssize(groups_) - 1);
  const NamedLabels given = named(group, labels);
  QuickFit quick(call.job(), workspace(group));
  quick.follow(call.job(), given.targets);
  Matrix<double> correction = quick_probabilities(quick, given);
  std::ranges::transform(full.results.all.flat(), correction.flat(), correction.data(),
                         [](double of_full, double of_quick) {
                           return (of_full + tuning::min_corrected_probability) /
                                  (of_quick + tuning::min_corrected_probability);
                         });
  return {answers, std::move(full), group, std::move(correction), std::move(outlook)};
}

Matrix<double> quick_probabilities(const QuickFit& quick, const NamedLabels& labels) {
  return labels.without_names(
      row_probabilities(quick.probabilities(), quick.graph().nodes, labels.targets));
}

}  // namespace ulmus

#include "session/session_rows.hpp"

#include "auto/copies.hpp"
#include "auto/tuning.hpp"
#include "features/column_groups.hpp"

namespace ulmus {

SessionRows::SessionRows(const Job& job, const Samples& samples, const Labels& labels)
    : samples_(checked_inputs(job, samples, labels, nullptr).samples),
      options_(job.options),
      groups_(column_groups(samples_)) {
  const ThreadScope threads(job.context);
  for (Index group = 0; group < std::ssize(groups_); ++group) {
    of_groups_.push_back(&workspaces_.of(job, groups_[group], named(group, labels), usual_inputs));
    of_groups_.back()->graph(job, std::ssize(labels.classes));
  }
}

NamedLabels SessionRows::named(Index group, const Labels& labels) const {
  return named_labels(groups_[group], targets_of(labels, Task::classify, samples_.rows()));
}

ModelFit SessionRows::fit(const Context& context, const Labels& labels,
                          const RecipeEdit& edit) const {
  const Call call(context, options_);
  return fit_model(call.job(), {samples_, targets_of(labels, Task::classify, samples_.rows())},
                   {true, edit, &workspaces_});
}

Snapshot SessionRows::snapshot(const Context& context, const Answers& answers,
                               const RecipeEdit& edit) const {
  const Labels labels = answers.training_labels();
  ModelFit full = fit(context, labels, edit);
  const Index group = group_position(groups_, full.model.data().groups[0].input.columns);

  const Call call(context, options_);
  const NamedLabels given = named(group, labels);
  QuickFit quick(call.job(), workspace(group));
  quick.follow(call.job(), given.targets);
  Matrix<double> correction = quick_probabilities(quick, given);
  std::ranges::transform(full.results.all.flat(), correction.flat(), correction.data(),
                         [](double of_full, double of_quick) {
                           return (of_full + tuning::min_corrected_probability) /
                                  (of_quick + tuning::min_corrected_probability);
                         });
  return {answers, std::move(full), group, std::move(correction)};
}

Matrix<double> quick_probabilities(const QuickFit& quick, const NamedLabels& labels) {
  return labels.without_names(
      row_probabilities(quick.probabilities(), quick.graph().nodes, labels.targets));
}

}  // namespace ulmus

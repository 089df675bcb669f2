#include "session/session_rows.hpp"

#include "auto/class_names.hpp"
#include "auto/copies.hpp"
#include "auto/tuning.hpp"
#include "features/column_groups.hpp"
#include "model/model_data.hpp"

namespace ulmus {

SessionRows::SessionRows(const Job& job, const Samples& samples, const Labels& labels)
    : samples_(checked_inputs(job, samples, labels, nullptr).samples),
      options_(job.options),
      groups_(column_groups(samples_)) {
  const ThreadScope threads(job.context);
  for (const Samples& group : groups_) {
    const NamedRows named(group, targets_of(labels, Task::classify, samples.rows()), true);
    of_groups_.push_back(&workspaces_.of(job, named.samples(), named.targets(), nullptr));
  }
}

Targets SessionRows::targets(Index group, const Labels& labels) const {
  const NamedRows named(groups_[group], targets_of(labels, Task::classify, samples_.rows()), true);
  return without_weightless(named.targets());
}

Training SessionRows::train(const Context& context, const Labels& labels,
                            Predictors predictors) const {
  const Call call(context, options_);
  return ulmus::train(
      call.job(), samples_, targets_of(labels, Task::classify, samples_.rows()), nullptr, true,
      predictors == Predictors::omitted ? without_networks() : Omitted(), &workspaces_);
}

Refit SessionRows::refit(const Context& context, const Answers& answers,
                         Predictors predictors) const {
  const Labels labels = answers.training_labels();
  Training training = train(context, labels, predictors);
  const Index group = group_position(groups_, training.model.data().input.columns);

  const Call call(context, options_);
  const Targets given = targets(group, labels);
  QuickFit quick(workspace(group));
  quick.follow(call.job(), given);
  Matrix<double> correction =
      row_probabilities(quick.probabilities(), workspace(group).graph().nodes, given);
  correction.reshape(samples_.rows(), correction.cols());
  std::ranges::transform(training.results.flat(), correction.flat(), correction.data(),
                         [](double full, double own) {
                           return (full + tuning::min_corrected_probability) /
                                  (own + tuning::min_corrected_probability);
                         });
  return {answers, std::move(training), group, std::move(correction)};
}

}  // namespace ulmus

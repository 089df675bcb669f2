#include "fit/finish.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "features/common_categories.hpp"
#include "fit/assess_fit.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {
namespace {

// Labels that were held out by their order speak for later rows.
void allow_any_date(ModelData& model) {
  for (Index j = 0; j < model.profile.ranges.rows(); ++j) {
    if (model.columns[j].kind != ColumnKind::date) continue;
    model.profile.ranges(j, 0) = std::numeric_limits<double>::lowest();
    model.profile.ranges(j, 1) = std::numeric_limits<double>::max();
  }
}

}  // namespace

ModelData start_model(const Job& job, const Targets& targets, Index n_rows, Index n_labeled) {
  const std::span<const std::string> names = targets.names();
  const std::vector<Index> earlier = earlier_rows(targets);
  const Index n_earlier =
      std::ranges::count_if(earlier, [&](Index row) { return targets.is_labeled(row); });
  job.note("{} of {}{} have a label{}.", n_labeled - n_earlier,
           counted(n_rows - std::ssize(earlier), "row"),
           earlier.empty() ? "" : " and " + counted(n_earlier, "earlier row"),
           names.empty() ? ""
                         : fmt::format(", {} {}", targets.task() == Task::classify ? "in" : "with",
                                       counted(std::ssize(names), kind_of(targets.task()).noun())));
  return {.options = job.options,
          .classes = std::vector(names.begin(), names.end()),
          .label_type = targets.label_type(),
          .target_name = targets.name,
          .n_samples = n_rows,
          .n_labeled = n_labeled};
}

ModelFit finish_model(const Job& job, ModelData model, const Samples& samples, GroupRows groups,
                      const NamedLabels& labels, RowResults results, const Sampling* sampling) {
  Targets given = labels.without_names();
  model.columns = joined_columns(model.groups);
  if (samples.rows() > 0) model.calibration = model.kind().calibrate(job, labels.targets, results);
  model.calibration.apply(results.all);
  if (model.classifies()) rule_out(given.provenance, model.classes, results.all);
  model.calibration.apply(results.held_out.results);
  CoveredRows covered = assess_fit(job, groups, sampling, given, results, model);
  model.profile = fit_profile(samples, model.columns, model.options.seed);
  model.common_categories = common_categories(samples);
  if (has_order(given)) allow_any_date(model);
  return {Model(std::make_shared<const ModelData>(std::move(model))), std::move(given),
          std::move(results), sampling, std::move(covered)};
}

Labeling labeling_of(ModelFit fit) {
  const std::vector<Index> labeled = labeled_rows(fit.given);
  Matrix<double>& results = fit.results.all;
  std::vector<Index> contradicted;
  // A guess, an outlying value, or one doubtful tag among many, is no contradiction.
  const std::optional<Estimate> expected = estimate(fit.model);
  if (fit.given.task() == Task::classify &&
      !(expected && only_guesses(*expected, Task::classify))) {
    const std::vector<double> doubts =
        fit.model.data().kind().doubts(fit.given, {labeled, take(results, labeled)});
    for (std::size_t i = 0; i < labeled.size(); ++i) {
      if (doubts[i] > 0.5 && !fit.given.provenance_of(labeled[i]).is_earlier)
        contradicted.push_back(labeled[i]);
    }
  }
  put_rows(given_results(fit.given, labeled), labeled, results);
  return {fit.model, {}, std::move(results), std::move(contradicted)};
}

}  // namespace ulmus

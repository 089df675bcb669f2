#include "fit/finish.hpp"

#include <memory>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "trust/target_kind.hpp"

namespace ulmus {

ModelData start_model(const Job& job, const Targets& targets, Index n_rows, Index n_labeled) {
  const std::span<const std::string> names = targets.names();
  job.note("{} of {} have a label{}.", n_labeled, counted(n_rows, "row"),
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

TestedFit tested_fit(const ModelData& model, const Targets& given, const RowResults& results) {
  return {given,
          results.held_out,
          results.is_inferred ? take(results.all, rows_to_label(given)) : Matrix<double>(),
          model.options.class_weight,
          model.calibration.thresholds,
          model.n_samples > given.rows()};
}

ModelFit finish_model(const Job& job, ModelData model, const Samples& samples,
                      const NamedLabels& labels, RowResults results) {
  const TargetKind& kind = model.kind();
  Targets given = labels.without_names();
  model.columns = joined_columns(model.groups);
  model.calibration = kind.calibrate(job, labels.targets, results);
  model.calibration.apply(results.all);
  model.calibration.apply(results.held_out.results);
  model.assessment = assess(tested_fit(model, given, results));
  if (model.assessment) {
    Estimate& estimate = model.assessment->estimate;
    estimate.unlabeled_rows_help = results.graph_helps && estimate.beats_guessing;
  }
  model.profile = fit_profile(samples, model.columns, model.options.seed);
  return {Model(std::make_shared<const ModelData>(std::move(model))), std::move(given),
          std::move(results)};
}

Labeling labeling_of(ModelFit fit) {
  const std::vector<Index> labeled = labeled_rows(fit.given);
  Matrix<double>& results = fit.results.all;
  std::vector<Index> contradicted;
  // An outlying value, or one doubtful tag among many, is no contradiction.
  if (fit.given.task() == Task::classify) {
    const std::vector<double> doubts =
        fit.model.data().kind().doubts(fit.given, {labeled, take(results, labeled)});
    for (std::size_t i = 0; i < labeled.size(); ++i) {
      if (doubts[i] > 0.5) contradicted.push_back(labeled[i]);
    }
  }
  put_rows(given_results(fit.given, labeled), labeled, results);
  return {fit.model, {}, std::move(results), std::move(contradicted)};
}

}  // namespace ulmus

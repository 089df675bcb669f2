#include "ulmus/fit.hpp"

#include "fit/fit_group.hpp"
#include "fit/fit_model.hpp"
#include "fit/fit_summary.hpp"
#include "papers/autoencoder.hpp"

namespace ulmus {
namespace {

Labeling label_by(const RecipeEdit& edit, const Context& context, const Samples& samples,
                  const Labels& labels, const Options& options, const SparseMatrix* graph) {
  validate(options);
  Call call(context, options);
  ModelFit fitted =
      fit_model(call.job(), checked_inputs(call.job(), samples, labels, graph), {true, edit});
  summarize_fit(call.job(), samples, fitted);
  Labeling result = labeling_of(std::move(fitted));
  result.summary = call.finish();
  return result;
}

}  // namespace

Fit fit(const Context& context, const Samples& samples, const Labels& labels,
        const Options& options, const SparseMatrix* graph) {
  validate(options);
  Call call(context, options);
  const ModelFit fitted = fit_model(call.job(), checked_inputs(call.job(), samples, labels, graph));
  summarize_fit(call.job(), samples, fitted);
  return {fitted.model, call.finish()};
}

Labeling label(const Context& context, const Samples& samples, const Labels& labels,
               const Options& options, const SparseMatrix* graph) {
  return label_by({}, context, samples, labels, options, graph);
}

Labeling transduce(const Context& context, const Samples& samples, const Labels& labels,
                   const Options& options, const SparseMatrix* graph) {
  return label_by(for_rows_alone, context, samples, labels, options, graph);
}

Fit fit_autoencoder(const Context& context, const Samples& samples, const Options& options) {
  Options of_model = options;
  of_model.method = Method::pelm;
  of_model.task = Task::regress;
  validate(of_model);
  refuse(options.ensemble != Ensemble::none, "an autoencoder takes no {}", option("ensemble"));
  refuse(!options.layers.empty(), "an autoencoder takes no {}", option("layers"));
  Call call(context, of_model);
  const Job& job = call.job();
  const NamedLabels no_labels{Targets{ValueTargets()}};
  const Workspace workspace(job, samples, no_labels, {});
  ModelData model{.options = of_model, .n_samples = samples.rows()};
  model.groups.push_back(
      group_model(job, workspace.rows(), autoencoder_predictor(job, workspace.rows().inputs())));
  return {finish_model(job, std::move(model), samples, {}, no_labels, {}).model, call.finish()};
}

}  // namespace ulmus

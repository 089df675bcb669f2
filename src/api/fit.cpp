#include "ulmus/fit.hpp"

#include <memory>

#include "api/training.hpp"
#include "graph/row_graph.hpp"
#include "model/model_data.hpp"
#include "papers/autoencoder.hpp"
#include "schema/leaks.hpp"
#include "schema/row_order.hpp"

namespace ulmus {
namespace {

Labeling checked_train(const Context& context, const Samples& samples, const Labels& labels,
                       const Options& options, const SparseMatrix* graph, bool labels_rows) {
  validate(options);
  Call call(context, options);
  const Targets targets = targets_of(labels, options.task, samples.rows());
  check_graph(graph, options, samples.rows());
  if (targets.rows() == 0) fail("there are no rows");
  const Targets known = without_weightless(targets);
  warn_of_leaks(samples, known, call.job().summary);
  Labeling result = train(call.job(), without_leaking_dates(samples, known, call.job().summary),
                          targets, graph, labels_rows);
  result.summary = call.finish();
  return result;
}

}  // namespace

Fit fit(const Context& context, const Samples& samples, const Labels& labels,
        const Options& options, const SparseMatrix* graph) {
  Labeling result = checked_train(context, samples, labels, options, graph, false);
  return {std::move(result.model), std::move(result.summary)};
}

Labeling label(const Context& context, const Samples& samples, const Labels& labels,
               const Options& options, const SparseMatrix* graph) {
  return checked_train(context, samples, labels, options, graph, true);
}

Fit fit_autoencoder(const Context& context, const Samples& samples, const Options& options) {
  const auto model = std::make_shared<ModelData>();
  model->n_samples = samples.rows();
  model->options = options;
  model->options.method = Method::pelm;
  model->options.task = Task::regress;
  validate(model->options);
  refuse(options.ensemble != Ensemble::none, "an autoencoder takes no {}", option("ensemble"));
  Call call(context, model->options);
  const InputMap map = fit_input_map(call.job(), samples, {}, {});
  const MappedRows rows(samples, map);
  set_input(rows, *model);
  set_predictor(call.job(), autoencoder_predictor(call.job(), rows.inputs()), *model);
  return {Model(model), call.finish()};
}

}  // namespace ulmus

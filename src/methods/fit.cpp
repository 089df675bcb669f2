// The public fits: each picks a method, and composes its parts.
#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/options.hpp"
#include "methods/automatic.hpp"
#include "methods/balancing.hpp"
#include "methods/graphs.hpp"
#include "methods/plan.hpp"
#include "methods/preparation.hpp"
#include "methods/pretrained.hpp"
#include "methods/selm.hpp"
#include "methods/spreading.hpp"
#include "methods/supervised.hpp"
#include "methods/views.hpp"
#include "ulmus/graph.hpp"

namespace ulmus {
namespace {

Outcome follow(const Job& job, const Plan& plan, const MappedRows& rows, const Labels& labels,
               const SparseMatrix* graph) {
  if (plan.route == Route::automatic) return fit_automatic(job, plan.shapes, rows, labels, graph);
  if (plan.route == Route::spreading)
    return fit_by_spreading(job, plan.shapes[0], rows, labels, graph);
  if (plan.route == Route::graph_regularized) {
    return {fit_selm(job, plan.shapes[0], rows.inputs(), labels, graph_weights(job, rows, graph))};
  }
  if (std::ssize(labeled_rows(labels)) < labels.rows()) {
    job.note("The outputs are fitted to those rows only.");
  }
  if (job.options.class_prior) job.warn("every row has a label, so --class-prior has no effect");
  return fit_supervised(job, plan.shapes, rows.inputs(), labels);
}

void keep_given_labels(const Labels& labels, Matrix<double>& results) {
  for (const Index row : labeled_rows(labels)) {
    if (is_regression(labels)) {
      std::ranges::copy(labels.values.row(row), results.row(row).begin());
    } else {
      std::ranges::fill(results.row(row), 0);
      results(row, labels.indices[row]) = 1;
    }
  }
}

Labeling run(const Context& context, const Samples& samples, const Labels& all_labels,
             const Options& options, const SparseMatrix* graph, bool label_rows) {
  const Stopwatch stopwatch;
  validate(options);
  const ThreadScope threads(context);
  const Labels labels = usable_labels(all_labels, options.task, samples.rows());
  check_graph(graph, options, samples.rows());
  prior_shares(options, labels.classes);  // Refuses a wrong name before the long work.
  Summary summary;
  const Job job{context, options, summary};
  const Index n_labeled = std::ssize(labeled_rows(labels));
  const auto model =
      std::make_shared<ModelData>(blank_model(job, labels, samples.rows(), n_labeled));

  const Plan plan = make_plan(options, samples.rows(), n_labeled == samples.rows());
  model->input = fit_input_map(job, samples, labels.weights, plan.components);
  const MappedRows rows(samples, model->input);
  model->support = fit_support(rows.features());
  Outcome outcome = follow(job, plan, rows, labels, graph);
  model->predictor = std::move(outcome.predictor);
  describe(job, model->predictor);

  Matrix<double> transduction = std::move(outcome.probabilities);
  std::vector<Index> contradicted;
  if (label_rows) {
    if (transduction.empty()) transduction = model_results(context, *model, rows);
    put_rows(outcome.held_out, outcome.tested, transduction);
    if (!is_regression(labels)) contradicted = contradicted_rows(labels, transduction);
    keep_given_labels(labels, transduction);
  }
  summary.seconds = stopwatch.seconds();
  return {Model(model), std::move(summary), std::move(transduction), std::move(contradicted)};
}

}  // namespace

Fit fit(const Context& context, const Samples& samples, const Labels& labels,
        const Options& options, const SparseMatrix* graph) {
  Labeling result = run(context, samples, labels, options, graph, false);
  return {std::move(result.model), std::move(result.summary)};
}

Labeling label(const Context& context, const Samples& samples, const Labels& labels,
               const Options& options, const SparseMatrix* graph) {
  return run(context, samples, labels, options, graph, true);
}

Fit fit_autoencoder(const Context& context, const Samples& samples, const Options& options) {
  const Stopwatch stopwatch;
  const auto model = std::make_shared<ModelData>();
  model->options = options;
  model->options.method = Method::pelm;
  model->options.task = Task::regress;
  validate(model->options);
  if (options.ensemble != Ensemble::none) fail<OptionError>("an autoencoder takes no --ensemble");
  const ThreadScope threads(context);
  Summary summary;
  const Job job{context, model->options, summary};
  model->n_samples = samples.rows();
  model->input = fit_input_map(job, samples, {}, {});
  const MappedRows rows(samples, model->input);
  model->support = fit_support(rows.features());

  Random random(options.seed, Stream::neurons);
  Autoencoder autoencoder(job, layer_shape(options, {Activation::sigmoid, 100}), rows.inputs(),
                          random);
  const TrainedNetwork decoder = autoencoder.fit(options.C);
  model->predictor = {.networks = {decoder.network},
                      .c = decoder.c,
                      .encoder = autoencoder.encoder(decoder.network)};
  describe(job, model->predictor);
  summary.seconds = stopwatch.seconds();
  return {Model(model), std::move(summary)};
}

Graph build_graph(const Context& context, const Samples& samples, const Options& options) {
  const Stopwatch stopwatch;
  validate_graph(options);
  const ThreadScope threads(context);
  Graph graph;
  const Job job{context, options, graph.summary};
  const bool is_fused = graph_kind(options) == GraphKind::fused;
  const InputMap map =
      fit_input_map(job, samples, {}, is_fused ? std::optional(kept_components) : std::nullopt);
  graph.weights = graph_weights(job, MappedRows(samples, map), nullptr);
  graph.summary.seconds = stopwatch.seconds();
  return graph;
}

}  // namespace ulmus

#include "methods/plan.hpp"

#include "core/labels.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "methods/views.hpp"

namespace ulmus {

Plan make_plan(const Options& options, Index n_rows, bool all_labeled) {
  Plan plan{.shapes = {usual_layer}};
  if (options.method == Method::selm) {
    const bool spreads = options.formulation == Formulation::propagate;
    plan.route = spreads ? Route::spreading : Route::graph_regularized;
    // Without a ridge, only a narrow layer keeps the fit from following the labels blindly.
    if (options.formulation == Formulation::paper) {
      plan.shapes[0].n_hidden = std::clamp<Index>(n_rows / 10, 20, 200);
    }
  } else if (classifies_automatically(options) && all_labeled) {
    plan = {Route::supervised, {{Activation::rbf, std::clamp<Index>(n_rows / 10, 1000, 4000)}}, 80};
  } else if (classifies_automatically(options)) {
    // Narrow neurons follow the classes' shapes, and wide ones reach between the rows.
    plan = {Route::automatic, {{Activation::normalized_rbf, 1000}}, kept_components};
    if (!options.activation && options.ensemble == Ensemble::none) {
      plan.shapes.push_back({Activation::rbf, 1000});
    }
  }
  for (LayerShape& shape : plan.shapes) shape = layer_shape(options, shape);
  return plan;
}

ModelData blank_model(const Job& job, const Labels& labels, Index n_rows, Index n_labeled) {
  job.note("{} of {} have a label{}.", n_labeled, counted(n_rows, "row"),
           is_regression(labels) ? "" : ", in " + counted(n_outputs(labels), "class"));
  return {.options = job.options,
          .classes = labels.classes,
          .label_type = labels.type,
          .target_name = labels.name,
          .n_samples = n_rows,
          .n_labeled = n_labeled};
}

void describe(const Job& job, const Predictor& predictor) {
  job.note("Fitted {} of {} {} neurons{}.", counted(std::ssize(predictor.networks), "network"),
           predictor.networks[0].layer.size(), activation_names(predictor),
           predictor.c ? fmt::format(", with C = {:g}", *predictor.c) : "");
}

}  // namespace ulmus

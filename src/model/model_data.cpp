#include "model/model_data.hpp"

#include "core/text.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {

ModelData blank_model(const Options& options, const Targets& targets) {
  ModelData model{.options = options, .target_name = targets.name};
  const auto name_classes = [&](const ClassTargets& own) {
    model.classes = own.names;
    model.label_type = own.type;
  };
  match(targets.kind, name_classes, [](const ValueTargets& /*own*/) {});
  return model;
}

void count_rows(const Job& job, Index n_rows, Index n_labeled, ModelData& model) {
  model.n_samples = n_rows;
  model.n_labeled = n_labeled;
  job.note("{} of {} have a label{}.", n_labeled, counted(n_rows, "row"),
           model.classes.empty() ? "" : ", in " + counted(std::ssize(model.classes), "class"));
}

void set_predictor(const Job& job, Predictor predictor, ModelData& model) {
  for (const Term& term : predictor.terms) predictor.c = predictor.c ? predictor.c : term.c;
  if (predictor.terms.empty()) {
    job.note("Fitted {} of {} {} neurons{}.", counted(std::ssize(predictor.networks), "network"),
             predictor.networks[0].layer.size(), activation_names(predictor),
             predictor.c ? fmt::format(", with C = {:g}", *predictor.c) : "");
  }
  model.predictor = std::move(predictor);
}

Matrix<double> model_results(const Context& context, const ModelData& model,
                             const MappedRows& rows) {
  Matrix<double> results = combined_outputs(context, model.predictor, rows.inputs());
  if (model.classes.empty()) return results;
  if (!model.predictor.votes) softmax_rows(model.predictor.inverse_temperature, results);
  shrink_outliers(model.support, rows.features(), results);
  return results;
}

Matrix<double> model_results(const Context& context, const Model& model, const Samples& samples) {
  const ThreadScope threads(context);
  return model_results(context, model.data(), MappedRows(samples, model.data().input));
}

}  // namespace ulmus

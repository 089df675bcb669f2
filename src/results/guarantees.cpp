// What a model's assessment lets it promise of its results.
#include "core/text.hpp"
#include "model/model_data.hpp"
#include "trust/acceptance.hpp"
#include "ulmus/data_file.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {
namespace {

void check_outputs(const Model& model, MatrixView<const double> results) {
  const Index n_outputs = model.data().groups[0].predictor.n_outputs();
  if (results.cols() != n_outputs)
    fail("the results have {}, and the model has {}", counted(results.cols(), "column"), n_outputs);
}

// Empty if the model has `needed` held-out labels.
std::optional<Message> lack_of_labels(const Model& model, Index needed,
                                      const OptionMention& purpose) {
  const std::optional<Estimate> known = estimate(model);
  const Index n_held_out = known ? known->n_held_out : 0;
  if (n_held_out >= needed) return std::nullopt;
  // A class's only label is not held out, until it has a second.
  const Index n_labeled = model.info().n_labeled;
  if (!known && n_labeled > std::max<Index>(std::ssize(model.classes()), 2)) {
    return Message{.cause = phrase("{} needs held-out labels, and this model keeps none", purpose),
                   .advice = {phrase("fit it again")}};
  }
  Message lack{.cause = phrase("{} needs at least {}, and has {}", purpose,
                               counted(needed, "held-out label"), n_held_out)};
  if (n_labeled < needed || n_labeled - n_held_out <= std::ssize(model.classes()))
    lack.advice.push_back(phrase("label {}", counted(needed - n_held_out, "more row")));
  if (known) lack.advice.push_back(phrase("ask for less"));
  return lack;
}

}  // namespace

std::optional<Estimate> estimate(const Model& model) {
  const std::optional<Assessment>& assessment = model.data().assessment;
  return assessment ? std::optional(assessment->estimate) : std::nullopt;
}

Acceptance accept(const Model& model, MatrixView<const double> probabilities, double rate) {
  check_extras({.accept = rate}, model.options().task);
  check_outputs(model, probabilities);
  Acceptance acceptance;
  if (auto lack =
          lack_of_labels(model, labels_to_accept(rate), option("accept", number_text(rate)))) {
    lack->code = MessageCode::warning;
    lack->cause.insert(lack->cause.begin(), "no prediction is accepted, as ");
    add(*std::move(lack), acceptance.summary);
    acceptance.accepted.resize(probabilities.rows());
    return acceptance;
  }
  acceptance.accepted =
      accepted_rows(model.data().assessment.value().thresholds, probabilities, rate);
  return acceptance;
}

Intervals prediction_intervals(const Model& model, MatrixView<const double> values,
                               double coverage) {
  check_extras({.interval = coverage}, model.options().task);
  check_outputs(model, values);
  if (auto lack = lack_of_labels(model, labels_to_cover(coverage),
                                 option("interval", number_text(coverage)))) {
    fail(*std::move(lack));
  }
  const std::vector<Errors>& errors = model.data().assessment.value().errors;
  Intervals intervals;
  intervals.lower = intervals.upper = Matrix<double>(values.rows(), values.cols());
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j) {
      const auto [lower, upper] = conformal_interval(errors[j], values(i, j), coverage);
      intervals.lower(i, j) = lower;
      intervals.upper(i, j) = upper;
    }
  }
  return intervals;
}

}  // namespace ulmus

// What a model's assessment lets it promise of its results.
#include "core/text.hpp"
#include "model/model_data.hpp"
#include "trust/acceptance.hpp"
#include "ulmus/data_file.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {
namespace {

void check_results(const Model& model, MatrixView<const double> results,
                   std::span<const Cover> covers) {
  if (!covers.empty() && std::ssize(covers) != results.rows())
    fail("covers has {} entries but the results have {} rows", covers.size(), results.rows());
  const Index n_outputs = model.data().groups[0].predictor.n_outputs();
  if (results.cols() != n_outputs)
    fail("the results have {}, and the model has {}", counted(results.cols(), "column"), n_outputs);
}

// Empty if the model has `needed` held-out labels.
std::optional<Message> lack_of_labels(const Model& model, Index needed,
                                      const OptionMention& purpose) {
  const std::optional<Assessment>& known = model.data().assessment;
  const Index n_held_out = known ? known->estimate.n_held_out : 0;
  if (n_held_out >= needed) return std::nullopt;
  // A class's only label is not held out, until it has a second.
  const Index n_labeled = model.info().n_labeled;
  if (!known && n_labeled > std::max<Index>(std::ssize(model.classes()), 2)) {
    return Message{.cause = phrase("{} needs held-out labels, and this model keeps none", purpose),
                   .advice = {phrase("fit it again")}};
  }
  Message lack{.cause = phrase("{} needs at least {}, and has {}", purpose,
                               counted(needed, "held-out label"), n_held_out)};
  const std::string more = counted(needed - n_held_out, "more row");
  if (known && known->has_unfair_labels) {
    lack.cause.emplace_back(" that are fair and independent");
    lack.advice.push_back(
        phrase("label at least {} that suggest draws with {}", more, option("random")));
  } else if (n_labeled < needed || n_labeled - n_held_out <= std::ssize(model.classes())) {
    lack.advice.push_back(phrase("label {}", more));
  }
  if (n_held_out > 0) lack.advice.push_back(phrase("ask for less"));
  return lack;
}

void warn_instead(const char* outcome, Message reason, Summary& summary) {
  reason.code = MessageCode::warning;
  reason.cause.insert(reason.cause.begin(), std::string(outcome) + ", as ");
  add(std::move(reason), summary);
}

}  // namespace

Acceptance accept(const Model& model, MatrixView<const double> probabilities, double rate,
                  std::span<const Cover> covers) {
  check_extras({.accept = rate}, model.options().task);
  check_results(model, probabilities, covers);
  std::optional<Message> refusal =
      lack_of_labels(model, labels_to_accept(rate), option("accept", number_text(rate)));
  if (!refusal && !model.data().assessment.value().estimate.beats_guessing)
    refusal = Message{.cause = phrase("nothing beats guessing")};
  Acceptance acceptance{std::vector<bool>(probabilities.rows())};
  if (refusal) {
    warn_instead("no prediction is accepted", *std::move(refusal), acceptance.summary);
    return acceptance;
  }
  acceptance.accepted =
      accepted_rows(model.data().assessment.value().thresholds, probabilities, rate);
  for (std::size_t row = 0; row < covers.size(); ++row)
    acceptance.accepted[row] = acceptance.accepted[row] && covers[row] == Cover::covered;
  return acceptance;
}

Intervals prediction_intervals(const Model& model, MatrixView<const double> values, double coverage,
                               std::span<const Cover> covers) {
  check_extras({.interval = coverage}, model.options().task);
  check_results(model, values, covers);
  Intervals intervals;
  intervals.lower = Matrix<double>(values.rows(), values.cols(), -infinity);
  intervals.upper = Matrix<double>(values.rows(), values.cols(), infinity);
  const std::optional<Assessment>& known = model.data().assessment;
  if (auto lack = lack_of_labels(model, labels_to_cover(coverage),
                                 option("interval", number_text(coverage)))) {
    if (!known || !known->has_unfair_labels) fail(*std::move(lack));
    warn_instead("no interval is given", *std::move(lack), intervals.summary);
    return intervals;
  }
  for (Index i = 0; i < values.rows(); ++i) {
    if (!covers.empty() && covers[i] == Cover::outlier) continue;
    for (Index j = 0; j < values.cols(); ++j) {
      const auto [lower, upper] =
          conformal_interval(known.value().errors[j], values(i, j), coverage);
      intervals.lower(i, j) = lower;
      intervals.upper(i, j) = upper;
    }
  }
  return intervals;
}

}  // namespace ulmus

// What a model's assessment lets it promise of its results.
#include "core/arrays.hpp"
#include "core/text.hpp"
#include "model/model_data.hpp"
#include "trust/acceptance.hpp"
#include "trust/tag_acceptance.hpp"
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

// Empty if the model can accept rows at `rate`.
std::optional<Message> bar_to_accepting(const Model& model, double rate) {
  if (auto lack =
          lack_of_labels(model, labels_to_accept(rate), option("accept", number_text(rate))))
    return lack;
  const Assessment& known = model.data().assessment.value();
  if (!known.estimate.beats_guessing) return Message{.cause = phrase("nothing beats guessing")};
  if (!known.thresholds.empty()) return std::nullopt;
  return Message{.cause = phrase("this model keeps no thresholds for {}", option("accept")),
                 .advice = {phrase("fit it again")}};
}

// Of a row that is not accepted, and so has at least one.
std::vector<Index> tags_to_check(const ModelData& model, std::span<const double> result,
                                 double min_confidence) {
  const std::vector<double> confidences = tag_confidences(result, model.calibration.thresholds);
  std::vector<Index> tags = doubtful_tags(confidences, min_confidence);
  if (tags.empty()) tags.push_back(largest_first(confidences).back());
  return tags;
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
  const ModelData& data = model.data();
  const std::optional<Message> refusal = bar_to_accepting(model, rate);
  const Matrix<double> thresholds = refusal ? Matrix<double>() : data.assessment.value().thresholds;
  const auto is_judged = [&](Index row) {
    return !refusal && (covers.empty() || covers[row] == Cover::covered);
  };
  Acceptance acceptance{std::vector<bool>(probabilities.rows())};
  if (refusal) {
    warn_instead("no prediction is accepted", *refusal, acceptance.summary);
  } else {
    acceptance.accepted =
        accepted_rows(thresholds, data.kind().predictions(probabilities, data.legend()), rate);
  }
  for (Index row = 0; row < probabilities.rows(); ++row)
    acceptance.accepted[row] = acceptance.accepted[row] && is_judged(row);
  if (data.options.task != Task::multilabel) return acceptance;
  const Index position = rate_position(rate);
  acceptance.to_check = transformed(all_indices(probabilities.rows()), [&](Index row) {
    if (acceptance.accepted[row]) return std::vector<Index>();
    return tags_to_check(data, probabilities.row(row),
                         is_judged(row) ? thresholds(unchecked_tags, position) : infinity);
  });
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

#include <fmt/core.h>

#include "model/stored_parts.hpp"
#include "trust/acceptance.hpp"

namespace ulmus {
namespace {

void write_assessment(const Assessment& assessment, Json& entry, TensorWriter& file) {
  const Estimate& estimate = assessment.estimate;
  entry = {{"n_held_out", estimate.n_held_out},
           {"score", estimate.score},
           {"interval", estimate.interval},
           {"baseline", estimate.baseline},
           {"beats_guessing", estimate.beats_guessing},
           {"unlabeled_rows_help", estimate.unlabeled_rows_help}};
  if (!assessment.thresholds.empty()) file.add("accept.thresholds", assessment.thresholds);
  for (std::size_t j = 0; j < assessment.errors.size(); ++j) {
    const auto& [scale, is_nonnegative, scores] = assessment.errors[j];
    entry["errors"].push_back({{"low", scale.low},
                               {"high", scale.high},
                               {"growth", scale.growth},
                               {"nonnegative", is_nonnegative}});
    file.add(fmt::format("errors.{}", j), scores);
  }
}

Assessment read_assessment(const Json& entry, const TensorReader& file, const ModelData& model) {
  Assessment assessment;
  assessment.estimate = {stored_count(entry.at("n_held_out")),
                         entry.at("score"),
                         entry.at("interval"),
                         entry.at("baseline"),
                         entry.at("beats_guessing"),
                         entry.at("unlabeled_rows_help")};
  const Index n_outputs = model.groups[0].predictor.n_outputs();
  if (model.options.task == Task::multilabel) return assessment;
  if (model.classifies()) {
    assessment.thresholds = file.shaped("accept.thresholds", n_outputs, n_accepted_rates);
    return assessment;
  }
  for (Index j = 0; j < n_outputs; ++j) {
    const Json& stored = entry.at("errors").at(j);
    Errors& errors = assessment.errors.emplace_back();
    errors.scale = {stored.at("low"), stored.at("high"), stored.at("growth")};
    errors.is_nonnegative = stored.at("nonnegative");
    errors.scores = file.vector(fmt::format("errors.{}", j), assessment.estimate.n_held_out);
  }
  return assessment;
}

}  // namespace

void write_trust(const ModelData& model, Json& description, TensorWriter& file) {
  if (model.assessment) write_assessment(*model.assessment, description["estimate"], file);
  if (!model.calibration.slopes.empty()) {
    file.add("tags.slopes", model.calibration.slopes);
    file.add("tags.biases", model.calibration.biases);
    file.add("tags.thresholds", model.calibration.thresholds);
  }
  if (model.profile.empty()) return;
  file.add("profile.ranges", model.profile.ranges);
  file.add("profile.values", model.profile.values);
  file.add("profile.shares", model.profile.shares);
}

void read_trust(const Json& description, const TensorReader& file, ModelData& model) {
  if (description.contains("estimate"))
    model.assessment = read_assessment(description.at("estimate"), file, model);
  if (model.options.task == Task::multilabel) {
    const Index n_tags = std::ssize(model.classes);
    model.calibration.slopes = file.vector("tags.slopes", n_tags);
    model.calibration.biases = file.vector("tags.biases", n_tags);
    model.calibration.thresholds = file.vector("tags.thresholds", n_tags);
  }
  if (!file.has("profile.ranges")) return;
  const Index n = std::ssize(model.columns);
  model.profile.ranges = file.shaped("profile.ranges", n, n_range_entries);
  model.profile.values = file.shaped("profile.values", n, n_typical_values);
  model.profile.shares = file.shaped("profile.shares", n, n_typical_values);
}

}  // namespace ulmus

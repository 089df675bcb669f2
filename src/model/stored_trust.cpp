#include <fmt/format.h>

#include <algorithm>

#include "core/content.hpp"
#include "model/stored_parts.hpp"
#include "trust/acceptance.hpp"
#include "trust/tag_acceptance.hpp"

namespace ulmus {
namespace {

void write_assessment(const Assessment& assessment, Json& entry, TensorWriter& file) {
  const Estimate& estimate = assessment.estimate;
  entry = {{"n_held_out", estimate.n_held_out},
           {"score", estimate.score},
           {"interval", estimate.interval},
           {"baseline", estimate.baseline},
           {"beats_guessing", estimate.beats_guessing},
           {"unlabeled_rows_help", estimate.unlabeled_rows_help},
           {"withheld", assessment.is_withheld},
           {"unfair_labels", assessment.has_unfair_labels}};
  for (const auto& [share, low, high, mean, slope] : assessment.shares)
    entry["shares"].push_back({share, low, high, mean, slope});
  if (!assessment.recalls.empty()) entry["recalls"] = assessment.recalls;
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
  assessment.is_withheld = entry.value("withheld", false);
  assessment.has_unfair_labels = entry.value("unfair_labels", false);
  if (assessment.estimate.n_held_out == 0) return assessment;
  const Index n_outputs = model.groups[0].predictor.n_outputs();
  for (std::size_t k = 0; k < model.classes.size() && entry.contains("shares"); ++k) {
    const Json& open = entry.at("shares").at(k);
    assessment.shares.push_back({open.at(0), open.at(1), open.at(2), open.at(3), open.at(4)});
    if (model.classifies()) assessment.recalls.push_back(entry.at("recalls").at(k));
  }
  if (model.options.task == Task::multilabel) {
    if (file.has("accept.thresholds"))
      assessment.thresholds = file.shaped("accept.thresholds", n_tag_acceptances, n_accepted_rates);
    return assessment;
  }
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

void write_coverage(const ModelData& model, Json& description, TensorWriter& file) {
  for (std::size_t k = 0; k < model.coverage.size(); ++k) {
    const auto& [landmarks, factors, slopes, margin, threshold] = model.coverage[k];
    description["coverage"].push_back(
        {{"n_landmarks", landmarks.rows()}, {"margin", margin}, {"threshold", threshold}});
    if (landmarks.empty()) continue;
    file.add(fmt::format("coverage.{}.landmarks", k), landmarks);
    file.add(fmt::format("coverage.{}.factors", k), factors);
    if (!slopes.empty()) file.add(fmt::format("coverage.{}.slopes", k), slopes);
  }
}

Coverage read_coverage(const Json& entry, const TensorReader& file, const InputMap& map) {
  const Index n_landmarks = stored_count(entry.at("n_landmarks"));
  if (n_landmarks == 0) return {};
  const Index width = std::ranges::any_of(map.columns, has_content) ? std::ssize(map.scaling.factor)
                                                                    : map.n_inputs();
  Coverage coverage;
  coverage.landmarks = file.matrix<float>("landmarks", n_landmarks);
  if (coverage.landmarks.cols() != width)
    fail_damaged_model("its landmarks do not match its inputs");
  coverage.factors = file.vector("factors", width);
  if (file.has("slopes")) coverage.slopes = file.vector("slopes", width);
  coverage.margin = entry.at("margin");
  coverage.threshold = entry.at("threshold");
  return coverage;
}

void write_overview(const ModelData& model, Json& description) {
  description["outlier_share"] = model.outlier_share;
  for (const ClassEstimate& of_class : model.class_estimates)
    description["shares"].push_back({of_class.share, of_class.interval});
}

void read_overview(const Json& description, ModelData& model) {
  model.outlier_share = description.value("outlier_share", 0.0);
  for (std::size_t k = 0; k < model.classes.size() && description.contains("shares"); ++k) {
    const Json& entry = description.at("shares").at(k);
    model.class_estimates.push_back({model.classes[k], entry.at(0), entry.at(1)});
  }
}

}  // namespace

void write_trust(const ModelData& model, Json& description, TensorWriter& file) {
  if (model.assessment) write_assessment(*model.assessment, description["estimate"], file);
  write_coverage(model, description, file);
  write_overview(model, description);
  if (model.calibration.is_nonnegative) description["nonnegative"] = true;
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
  for (std::size_t k = 0; k < model.groups.size() && description.contains("coverage"); ++k) {
    model.coverage.push_back(read_coverage(description.at("coverage").at(k),
                                           file.within(fmt::format("coverage.{}.", k)),
                                           model.groups[k].input));
  }
  read_overview(description, model);
  model.calibration.is_nonnegative = description.value("nonnegative", false);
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

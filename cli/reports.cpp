#include "reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ulmus/error.hpp"
#include "ulmus/trust.hpp"

namespace ulmus::cli {
namespace {

using Json = nlohmann::ordered_json;

// In ASCII, so that no control character is left as it is.
std::string json_text(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string line(std::string_view name, std::string_view value) {
  return fmt::format("{:<19}{}\n", name, printable(value));
}

Json per_class_json(const std::vector<std::string>& names,
                    const std::vector<PrecisionRecall>& scores) {
  Json json;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto& [precision, recall, support] = scores[k];
    json[names[k]] = {{"precision", precision}, {"recall", recall}, {"support", support}};
  }
  return json;
}

Json scores_json(const ClassScores& scores) {
  Json json{{"accuracy", scores.accuracy},
            {"accuracy_std", scores.accuracy_std},
            {"accuracy_interval", scores.accuracy_interval},
            {"balanced_accuracy", scores.balanced_accuracy},
            {"kappa", scores.kappa},
            {"auc", scores.auc},
            {"log_loss", scores.log_loss},
            {"f1_macro", scores.f1_macro},
            {"baseline_accuracy", scores.baseline_accuracy},
            {"classes", scores.classes},
            {"per_class", per_class_json(scores.classes, scores.per_class)}};
  for (Index k = 0; k < scores.confusion.rows(); ++k) {
    const auto row = scores.confusion.row(k);
    json["confusion"].push_back(std::vector(row.begin(), row.end()));
  }
  return json;
}

Json scores_json(const ValueScores& scores) {
  return {{"rmse", scores.rmse},
          {"r2", scores.r2},
          {"rmse_interval", scores.rmse_interval},
          {"r2_interval", scores.r2_interval},
          {"baseline_rmse", scores.baseline_rmse}};
}

Json scores_json(const TagScores& scores) {
  return {
      {"f1_micro", scores.f1_micro}, {"f1_micro_interval", scores.f1_micro_interval},
      {"f1_macro", scores.f1_macro}, {"baseline_f1_micro", scores.baseline_f1_micro},
      {"accuracy", scores.accuracy}, {"accuracy_interval", scores.accuracy_interval},
      {"classes", scores.tags},      {"per_class", per_class_json(scores.tags, scores.per_tag)}};
}

Json evaluation_json(const Evaluation& evaluation) {
  Json json = std::visit([](const auto& scores) { return scores_json(scores); }, evaluation.scores);
  json["n_scored"] = evaluation.n_scored;
  json["fit_seconds"] = evaluation.fit_seconds;
  json["predict_seconds"] = evaluation.predict_seconds;
  return json;
}

std::string share_text(double share, std::array<double, 2> interval, int digits) {
  return fmt::format("{:.{}f}% (95% interval {:.1f} to {:.1f})", 100 * share, digits,
                     100 * interval[0], 100 * interval[1]);
}

std::string per_class_text(std::string_view title, const std::vector<std::string>& names,
                           const std::vector<PrecisionRecall>& scores) {
  std::size_t width = 5;
  for (const std::string& name : names) width = std::max(width, name.size());
  std::string text = fmt::format("\n{:<{}}  Precision  Recall     Rows\n", title, width);
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto& [precision, recall, support] = scores[k];
    text += fmt::format("{:<{}}  {:8.1f}%  {:5.1f}%  {:7}\n", printable(names[k]), width,
                        100 * precision, 100 * recall, support);
  }
  return text;
}

std::string run_text(const Evaluation& evaluation) {
  return line("Rows scored", std::to_string(evaluation.n_scored)) +
         line("Time per split", fmt::format("{:.3f} s to fit, {:.3f} s to predict",
                                            evaluation.fit_seconds, evaluation.predict_seconds));
}

std::string scores_text(const ClassScores& scores, const Evaluation& evaluation) {
  std::string text = line("Accuracy", share_text(scores.accuracy, scores.accuracy_interval, 2));
  if (evaluation.n_splits > 1) {
    text += line("Deviation", fmt::format("{:.2f} points between {} splits",
                                          100 * scores.accuracy_std, evaluation.n_splits));
  }
  return text +
         line("Baseline", fmt::format("{:.2f}%, by always answering the commonest class",
                                      100 * scores.baseline_accuracy)) +
         line("Balanced accuracy", fmt::format("{:.2f}%", 100 * scores.balanced_accuracy)) +
         line("Kappa", fmt::format("{:.4f}", scores.kappa)) +
         line("Macro F1", fmt::format("{:.4f}", scores.f1_macro)) +
         line("AUC", fmt::format("{:.4f}", scores.auc)) +
         line("Log loss", fmt::format("{:.4f}", scores.log_loss)) + run_text(evaluation) +
         per_class_text("Class", scores.classes, scores.per_class);
}

std::string scores_text(const ValueScores& scores, const Evaluation& evaluation) {
  return line("RMSE", fmt::format("{:.6g} (95% interval {:.6g} to {:.6g})", scores.rmse,
                                  scores.rmse_interval[0], scores.rmse_interval[1])) +
         line("Baseline",
              fmt::format("{:.6g}, by always answering the mean", scores.baseline_rmse)) +
         line("R squared", fmt::format("{:.4f} (95% interval {:.3f} to {:.3f})", scores.r2,
                                       scores.r2_interval[0], scores.r2_interval[1])) +
         run_text(evaluation);
}

std::string scores_text(const TagScores& scores, const Evaluation& evaluation) {
  return line("Micro F1", share_text(scores.f1_micro, scores.f1_micro_interval, 2)) +
         line("Baseline", fmt::format("{:.2f}%, by always answering the commonest tags",
                                      100 * scores.baseline_f1_micro)) +
         line("Macro F1", fmt::format("{:.2f}%", 100 * scores.f1_macro)) +
         line("All tags right", share_text(scores.accuracy, scores.accuracy_interval, 2)) +
         run_text(evaluation) + per_class_text("Tag", scores.tags, scores.per_tag);
}

const char* kind_name(ColumnKind kind) {
  switch (kind) {
    case ColumnKind::number:
      return "number";
    case ColumnKind::category:
      return "category";
    case ColumnKind::date:
      return "date";
    case ColumnKind::duration:
      return "duration";
    case ColumnKind::text:
      return "text";
    case ColumnKind::image:
      return "image";
    case ColumnKind::ignored:
      break;
  }
  return "ignored";
}

Json model_json(const Model& model) {
  const ModelInfo info = model.info();
  Json json{{"format_version", info.format_version},
            {"target", model.target_name()},
            {"classes", model.classes()},
            {"n_samples", info.n_samples},
            {"n_labeled", info.n_labeled},
            {"n_features", info.n_features},
            {"n_components", info.n_components},
            {"n_networks", info.n_networks},
            {"n_hidden", info.n_hidden},
            {"n_trees", info.n_trees},
            {"activation", info.activation},
            {"C", info.C ? Json(fmt::format("{}", *info.C)) : Json()}};
  if (!model.thresholds().empty()) json["thresholds"] = model.thresholds();
  for (const Column& column : model.columns()) {
    json["columns"].push_back({{"name", column.name},
                               {"kind", kind_name(column.kind)},
                               {"categories", column.categories}});
    if (column.encoder.empty()) continue;
    json["columns"].back().update(
        {{"encoder", column.encoder}, {"fingerprint", column.fingerprint}});
  }
  for (const OptionField& field : option_fields()) {
    json["options"][std::string(field.name)] = field.get(model.options());
  }
  return json;
}

std::string_view classes_title(const Model& model) {
  if (is_clustering(model)) return "Clusters";
  return model.options().task == Task::multilabel ? "Tags" : "Classes";
}

// The count, and the first few names.
std::string listing(std::vector<std::string> names) {
  const std::size_t count = names.size();
  std::erase(names, "");
  if (names.empty()) return std::to_string(count);
  if (names.size() > 12) {
    names.resize(12);
    names.back() = "...";
  }
  return fmt::format("{}: {}", count, fmt::join(names, ", "));
}

}  // namespace

std::string evaluation_report(const Evaluation& evaluation, bool as_json) {
  if (!as_json)
    return std::visit([&](const auto& scores) { return scores_text(scores, evaluation); },
                      evaluation.scores);
  return json_text(evaluation_json(evaluation));
}

std::string comparison_report(const Comparison& comparison, const std::vector<std::string>& paths,
                              bool as_json) {
  const auto& [evaluations, difference, p_value, better] = comparison;
  if (as_json) {
    return json_text({{"models", Json::array({evaluation_json(evaluations[0]),
                                              evaluation_json(evaluations[1])})},
                      {"difference", difference},
                      {"p_value", p_value},
                      {"better", better ? Json(paths[*better]) : Json()}});
  }
  std::string text;
  for (std::size_t k = 0; k < evaluations.size(); ++k) {
    const std::string report = evaluation_report(evaluations[k], false);
    text += line("Model", paths[k]) + report.substr(0, report.find('\n') + 1);
  }
  const std::string gap = std::holds_alternative<ValueScores>(evaluations[0].scores)
                              ? fmt::format("{:+.6g}", difference)
                              : fmt::format("{:+.2f} points", 100 * difference);
  return text + line("Rows scored", std::to_string(evaluations[0].n_scored)) +
         line("Difference", fmt::format("{} (p = {:.2g})", gap, p_value)) +
         line("Verdict", better ? paths[*better] + " is better, by more than luck"
                                : "luck could explain the difference; more labels may tell");
}

std::string model_report(const Model& model, bool as_json) {
  if (as_json) return json_text(model_json(model));
  const ModelInfo info = model.info();
  std::vector<std::string> used;
  std::vector<std::string> ignored;
  for (const Column& column : model.columns()) {
    (column.kind == ColumnKind::ignored ? ignored : used).push_back(column.name);
  }
  std::string flags;
  for (const OptionField& field : option_fields()) {
    const std::string value = field.get(model.options());
    if (value == field.get(Options())) continue;
    flags += (flags.empty() ? "" : " ") +
             as_flag({std::string(field.name), field.values.empty() ? "" : value});
  }
  const bool has_tags = model.options().task == Task::multilabel;
  std::string text = line("Format", std::to_string(info.format_version));
  text += line("Trained on", fmt::format("{} rows, {} labelled", info.n_samples, info.n_labeled));
  if (const std::optional<Estimate> expected = estimate(model)) {
    const auto [low, high] = expected->interval;
    text += model.classes().empty()
                ? line("Expected RMSE", fmt::format("{:.6g} (95% interval {:.6g} to {:.6g})",
                                                    expected->score, low, high))
                : line(has_tags ? "Expected micro F1" : "Expected accuracy",
                       share_text(expected->score, expected->interval, 1));
  }
  if (!model.target_name().empty()) text += line("Target", model.target_name());
  if (!model.classes().empty()) text += line(classes_title(model), listing(model.classes()));
  text += line("Columns", listing(used));
  if (!ignored.empty()) text += line("Left out", listing(ignored));
  for (const Column& column : model.columns()) {
    if (!column.encoder.empty())
      text += line("Encoder", fmt::format("{} for {}", column.encoder, column.name));
  }
  if (info.n_components > 0) text += line("Components", std::to_string(info.n_components));
  if (info.n_trees > 0) text += line("Trees", std::to_string(info.n_trees));
  if (info.n_networks > 0)
    text += line("Networks", fmt::format("{} of {} {} neurons", info.n_networks, info.n_hidden,
                                         info.activation));
  if (info.C) text += line("C", fmt::format("{:g}", *info.C));
  return text + line("Options", flags.empty() ? "the defaults" : flags);
}

std::vector<std::string> cluster_table(const Clustering& clustering) {
  const std::vector<Cluster>& clusters = clustering.clusters;
  const bool has_keywords =
      std::ranges::any_of(clusters, [](const Cluster& one) { return !one.keywords.empty(); });
  std::vector<std::string> typical{"Typical rows"};
  for (const std::vector<std::string>& examples : clustering.examples)
    typical.push_back(fmt::to_string(fmt::join(examples, ", ")));
  const std::size_t width = std::ranges::max(typical, {}, &std::string::size).size() + 2;
  const auto table_line = [&](std::size_t k, const auto& name, const auto& size,
                              const std::string& keywords) {
    return fmt::format("{:>7} {:>7}  {:<{}}{}", name, size, typical[k],
                       keywords.empty() ? 0 : width, keywords);
  };
  std::vector<std::string> lines{table_line(0, "Cluster", "Rows", has_keywords ? "Keywords" : "")};
  for (std::size_t k = 1; k <= clusters.size(); ++k) {
    const auto& [rows, keywords] = clusters[k - 1];
    lines.push_back(table_line(k, k, rows.size(), fmt::to_string(fmt::join(keywords, ", "))));
  }
  return lines;
}

}  // namespace ulmus::cli

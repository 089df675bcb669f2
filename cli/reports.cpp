#include "reports.hpp"

#include <fmt/format.h>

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

Json evaluation_json(const Evaluation& result) {
  Json json{{"rmse", result.rmse},
            {"r2", result.r2},
            {"rmse_interval", result.rmse_interval},
            {"r2_interval", result.r2_interval},
            {"baseline_rmse", result.baseline_rmse}};
  if (result.f1_micro) {
    json = {{"f1_micro", *result.f1_micro}, {"f1_micro_interval", result.f1_micro_interval},
            {"f1_macro", result.f1_macro},  {"baseline_f1_micro", result.baseline_f1_micro},
            {"accuracy", result.accuracy},  {"accuracy_interval", result.accuracy_interval},
            {"classes", result.classes}};
  } else if (!result.classes.empty()) {
    json = {{"accuracy", result.accuracy},
            {"accuracy_std", result.accuracy_std},
            {"accuracy_interval", result.accuracy_interval},
            {"balanced_accuracy", result.balanced_accuracy},
            {"kappa", result.kappa},
            {"auc", result.auc},
            {"log_loss", result.log_loss},
            {"f1_macro", result.f1_macro},
            {"baseline_accuracy", result.baseline_accuracy},
            {"classes", result.classes}};
  }
  for (Index k = 0; k < std::ssize(result.classes); ++k) {
    const auto& [precision, recall, support] = result.per_class[k];
    json["per_class"][result.classes[k]] = {
        {"precision", precision}, {"recall", recall}, {"support", support}};
    if (result.confusion.empty()) continue;
    const auto row = result.confusion.row(k);
    json["confusion"].push_back(std::vector(row.begin(), row.end()));
  }
  json["n_scored"] = result.n_scored;
  json["fit_seconds"] = result.fit_seconds;
  json["predict_seconds"] = result.predict_seconds;
  return json;
}

std::string share_text(double share, std::array<double, 2> interval, int digits) {
  return fmt::format("{:.{}f}% (95% interval {:.1f} to {:.1f})", 100 * share, digits,
                     100 * interval[0], 100 * interval[1]);
}

std::string class_table(const Evaluation& result) {
  std::size_t width = 5;
  for (const std::string& name : result.classes) width = std::max(width, name.size());
  std::string text = fmt::format("\n{:<{}}  Precision  Recall     Rows\n",
                                 result.f1_micro ? "Tag" : "Class", width);
  for (std::size_t k = 0; k < result.classes.size(); ++k) {
    const auto& [precision, recall, support] = result.per_class[k];
    text += fmt::format("{:<{}}  {:8.1f}%  {:5.1f}%  {:7}\n", printable(result.classes[k]), width,
                        100 * precision, 100 * recall, support);
  }
  return text;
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
  if (as_json) return json_text(evaluation_json(evaluation));
  std::string text;
  if (evaluation.classes.empty()) {
    text += line("RMSE", fmt::format("{:.6g} (95% interval {:.6g} to {:.6g})", evaluation.rmse,
                                     evaluation.rmse_interval[0], evaluation.rmse_interval[1]));
    text += line("Baseline",
                 fmt::format("{:.6g}, by always answering the mean", evaluation.baseline_rmse));
    text += line("R squared", fmt::format("{:.4f} (95% interval {:.3f} to {:.3f})", evaluation.r2,
                                          evaluation.r2_interval[0], evaluation.r2_interval[1]));
  } else if (evaluation.f1_micro) {
    text += line("Micro F1", share_text(*evaluation.f1_micro, evaluation.f1_micro_interval, 2));
    text += line("Baseline", fmt::format("{:.2f}%, by always answering the commonest tags",
                                         100 * evaluation.baseline_f1_micro));
    text += line("Macro F1", fmt::format("{:.2f}%", 100 * evaluation.f1_macro));
    text +=
        line("All tags right", share_text(evaluation.accuracy, evaluation.accuracy_interval, 2));
  } else {
    text += line("Accuracy", share_text(evaluation.accuracy, evaluation.accuracy_interval, 2));
    if (evaluation.n_splits > 1) {
      text += line("Deviation", fmt::format("{:.2f} points between {} splits",
                                            100 * evaluation.accuracy_std, evaluation.n_splits));
    }
    text += line("Baseline", fmt::format("{:.2f}%, by always answering the commonest class",
                                         100 * evaluation.baseline_accuracy));
    text += line("Balanced accuracy", fmt::format("{:.2f}%", 100 * evaluation.balanced_accuracy));
    text += line("Kappa", fmt::format("{:.4f}", evaluation.kappa));
    text += line("Macro F1", fmt::format("{:.4f}", evaluation.f1_macro));
    text += line("AUC", fmt::format("{:.4f}", evaluation.auc));
    text += line("Log loss", fmt::format("{:.4f}", evaluation.log_loss));
  }
  text += line("Rows scored", std::to_string(evaluation.n_scored));
  text += line("Time per split", fmt::format("{:.3f} s to fit, {:.3f} s to predict",
                                             evaluation.fit_seconds, evaluation.predict_seconds));
  return evaluation.classes.empty() ? text : text + class_table(evaluation);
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
  if (const std::optional<Estimate> own = estimate(model)) {
    const auto [low, high] = own->interval;
    text += model.classes().empty()
                ? line("Expected RMSE",
                       fmt::format("{:.6g} (95% interval {:.6g} to {:.6g})", own->score, low, high))
                : line(has_tags ? "Expected micro F1" : "Expected accuracy",
                       share_text(own->score, own->interval, 1));
  }
  if (!model.target_name().empty()) text += line("Target", model.target_name());
  if (!model.classes().empty())
    text += line(has_tags ? "Tags" : "Classes", listing(model.classes()));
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

}  // namespace ulmus::cli

#include "explain/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/text.hpp"
#include "explain/effects.hpp"
#include "features/common_categories.hpp"
#include "io/times.hpp"
#include "model/model_data.hpp"

namespace ulmus {
namespace {

constexpr Index max_reasons = 3;
// Of the largest effect. A smaller one is not worth reading.
constexpr double min_reason_share = 0.2;

bool uses_gradient(const ModelData& model) {
  return model.groups.size() == 1 && model.groups[0].input.projection &&
         std::ranges::none_of(model.columns, has_content);
}

std::vector<Reason> largest_reasons(const std::vector<Column>& columns, const RowEffects& row) {
  std::vector<Reason> reasons = row.of_words;
  for (Index j = 0; j < std::ssize(columns); ++j) {
    if (columns[j].kind != ColumnKind::text) reasons.push_back({j, {}, row.of_columns[j]});
  }
  const auto size = [](const Reason& reason) { return std::abs(reason.effect); };
  std::erase_if(reasons, [&](const Reason& reason) { return !(size(reason) > 0); });
  if (reasons.empty()) return reasons;
  const Index count = std::min(max_reasons, std::ssize(reasons));
  std::ranges::partial_sort(reasons, reasons.begin() + count, std::greater(), size);
  std::vector<Reason> largest;
  for (Reason& reason : std::span(reasons).first(count)) {
    if (size(reason) < min_reason_share * size(reasons[0])) break;
    const Column& column = columns[reason.column];
    if (!has_content(column)) reason.value = value_text(column, row.cells[reason.column]);
    largest.push_back(reason);
  }
  return largest;
}

std::string reason_text(const Model& model, const Reason& reason) {
  const std::vector<Column>& columns = model.columns();
  const ColumnKind kind = columns.at(reason.column).kind;
  std::string text = column_title(columns, reason.column);
  if (kind == ColumnKind::text) {
    text = std::ranges::count_if(columns, is_used) == 1 ? reason.value : text + ": " + reason.value;
  } else if (kind != ColumnKind::image) {
    text += reason.value.empty() ? " is missing or new" : " = " + reason.value;
  }
  if (!model.classes().empty()) return reason.effect < 0 ? text + " (against)" : text;
  return fmt::format("{} ({}{})", text, reason.effect > 0 ? "+" : "",
                     rounded_text(reason.effect, 2));
}

}  // namespace

bool can_explain(const Model& model) {
  return uses_gradient(model.data()) || !model.data().profile.empty();
}

std::string column_title(const std::vector<Column>& columns, Index column) {
  return columns[column].name.empty() ? fmt::format("column {}", column + 1) : columns[column].name;
}

std::string value_text(const Column& column, double cell) {
  if (std::isnan(cell)) return {};
  if (column.kind == ColumnKind::category) return column.categories[std::lround(cell)];
  if (column.kind == ColumnKind::date) return date_text(cell);
  const std::string unit = column.kind == ColumnKind::duration ? "s" : column.unit;
  // Seven digits are all that a float32 has.
  return (cell == std::round(cell) ? number_text(cell) : rounded_text(cell, 7)) +
         (unit.empty() ? "" : " " + unit);
}

Explanation explain(const Context& context, const Model& model, const Samples& samples,
                    MatrixView<const double> probabilities) {
  require_predictor(model.data());
  if (!can_explain(model)) {
    fail(phrase("this model has no record of its columns' values, so it cannot explain"),
         {phrase("fit it again, and past {} columns with {}", max_profiled_columns,
                 option("n_components"))});
  }
  const ThreadScope threads(context);
  const Index n_classes = std::ssize(model.classes());
  std::vector<std::int32_t> outputs(samples.rows());
  if (n_classes > 0 && probabilities.rows() == 0) {
    outputs = most_probable(model.predict_proba(samples, context));
  } else if (n_classes > 0) {
    if (probabilities.rows() != samples.rows() || probabilities.cols() != n_classes)
      fail("the probabilities do not fit {} rows and {} classes", samples.rows(), n_classes);
    outputs = most_probable(probabilities);
  }
  const std::vector<Column>& columns = model.columns();
  const FittedCells cells(samples, columns);
  const std::vector<Column> spelt = spelt_as_in(samples, columns);
  Explanation explanation;
  explanation.importance.resize(columns.size());
  const auto find_effects = uses_gradient(model.data())         ? gradient_effects
                            : has_separate_inputs(model.data()) ? incremental_effects
                                                                : replacement_effects;
  find_effects({context, model, samples, cells, outputs}, [&](const RowEffects& row) {
    explanation.reasons.push_back(largest_reasons(spelt, row));
    for (std::size_t j = 0; j < columns.size(); ++j)
      explanation.importance[j] += std::abs(row.of_columns[j]) * ratio(1, samples.rows());
  });
  return explanation;
}

std::string to_text(const Model& model, const std::vector<Reason>& reasons) {
  std::string text;
  for (const Reason& reason : reasons)
    text += (text.empty() ? "" : "; ") + reason_text(model, reason);
  return text;
}

}  // namespace ulmus

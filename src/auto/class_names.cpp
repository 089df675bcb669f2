#include "auto/class_names.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

// Adds a row that has that class, or that tag alone.
void add_label(Index position, Targets& targets) {
  match(
      targets.kind,
      [&](ClassTargets& classes) {
        classes.indices.push_back(static_cast<std::int32_t>(position));
      },
      [&](ValueTargets& tags) {
        Matrix<double> row(1, tags.values.cols());
        row(0, position) = 1;
        append_rows(row, tags.values);
      });
}

}  // namespace

bool knows_class_names(const Column& column) {
  return column.kind == ColumnKind::text && column.content &&
         !column.content->named_classes.empty();
}

std::vector<Index> NamedLabels::name_rows() const {
  std::vector<Index> rows(names.size());
  std::iota(rows.begin(), rows.end(), n_rows());
  return rows;
}

Targets NamedLabels::without_names() const { return take(targets, all_indices(n_rows())); }

Matrix<double> NamedLabels::without_names(Matrix<double> results) const {
  if (!results.empty()) results.reshape(n_rows(), results.cols());
  return results;
}

RowResults NamedLabels::without_names(RowResults results) const {
  HeldOut& held_out = results.held_out;
  const std::vector<Index> kept = indices_where(
      std::ssize(held_out.rows), [&](Index i) { return held_out.rows[i] < n_rows(); });
  held_out = {take(held_out.rows, kept), take(held_out.results, kept)};
  results.all = without_names(std::move(results.all));
  return results;
}

NamedLabels named_labels(const Samples& group, Targets targets) {
  std::vector<Index> names;
  const auto text = std::ranges::find_if(group.columns(), knows_class_names);
  if (text != group.columns().end()) {
    // A name counts as one of its class's labels, so it fades as they arrive.
    const double weight = positive_median(targets.weights);
    const std::vector<std::string>& known = text->content->named_classes;
    const std::span<const std::string> classes = targets.names();
    for (Index k = 0; k < std::ssize(known); ++k) {
      const auto found = std::ranges::find(classes, known[k], trimmed);
      if (found == classes.end()) continue;
      names.push_back(k);
      add_label(found - classes.begin(), targets);
      if (!targets.weights.empty()) targets.weights.push_back(weight);
      if (!targets.provenance.empty()) targets.provenance.emplace_back();
    }
  }
  return {without_weightless(std::move(targets)), std::move(names)};
}

Matrix<double> values_with_names(const Samples& group, const std::vector<Index>& names) {
  Matrix<double> rows(std::ssize(names), group.cols(), not_a_number);
  for (Index j = 0; j < group.cols(); ++j) {
    const Column& column = group.columns()[j];
    for (Index i = 0; i < rows.rows() && knows_class_names(column); ++i)
      rows(i, j) = static_cast<double>(column.content->first_name() + names[i]);
  }
  Matrix<double> values = converted<double>(std::get<MatrixView<const double>>(group.values()));
  append_rows(rows, values);
  return values;
}

}  // namespace ulmus

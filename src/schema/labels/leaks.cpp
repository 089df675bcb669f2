#include "schema/labels/leaks.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "schema/columns/categories.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/left_out.hpp"

namespace ulmus {
namespace {

// With fewer labels, a column of yes and no might equal the target by chance.
constexpr Index min_copied = 12;

// The value that a copy of the target would have in this column, for each class.
std::vector<double> class_values(const ClassTargets& classes, const Column& column) {
  if (column.kind == ColumnKind::category) {
    const std::vector<Index> codes = match_categories(column.categories, classes.names);
    return {codes.begin(), codes.end()};
  }
  return transformed(classes.names, [](const std::string& name) {
    return parse_double(name).value_or(not_a_number);
  });
}

// Whether `holds` on all but one in twenty of the rows.
template <class Test>
bool nearly_all(const std::vector<Index>& rows, Test holds) {
  Index allowed = std::ssize(rows) / 20;
  return std::ranges::all_of(rows, [&](Index row) { return holds(row) || allowed-- > 0; });
}

template <class T>
void warn_of_leaks_in(MatrixView<const T> values, const std::vector<Column>& columns,
                      const Targets& targets, Summary& summary) {
  const std::vector<Index> labeled = labeled_rows(targets);
  if (std::ssize(labeled) < min_copied) return;
  for (Index j = 0; j < values.cols(); ++j) {
    if (columns[j].kind == ColumnKind::ignored) continue;
    const bool copies = match(
        targets.kind,
        [&](const ClassTargets& classes) {
          // A column of one value is no copy, even if one class has nearly all rows.
          const std::vector<double> expected = class_values(classes, columns[j]);
          const auto is_copy = [&](Index row) {
            return values(row, j) == expected[classes.indices[row]];
          };
          const auto is_first = [&](Index row) { return values(row, j) == values(labeled[0], j); };
          return nearly_all(labeled, is_copy) && !nearly_all(labeled, is_first);
        },
        [&](const ValueTargets& quantities) {
          return columns[j].kind == ColumnKind::number && nearly_all(labeled, [&](Index row) {
                   return values(row, j) == quantities.values(row, 0);
                 });
        },
        // A rare tag is nearly always 0, and so is many a column.
        [](const TagTargets& /*tags*/) { return false; });
    if (!copies) continue;
    warn(summary, column_place(columns, j),
         phrase("it is a copy of the labels, so it may give the target away"),
         {phrase("remove it"), phrase("leave it out with {}", option("ignore"))});
  }
}

}  // namespace

void warn_of_leaks(const Samples& samples, const Targets& targets, Summary& summary) {
  const auto check = [&]<class T>(MatrixView<const T> values) {
    warn_of_leaks_in(values, samples.columns(), targets, summary);
  };
  match(samples.values(), check, []<class T>(SparseView<T> /*values*/) {});
}

Samples without_labeled_only_columns(const Samples& samples, const Targets& targets,
                                     Summary& summary) {
  const std::vector<Index> labeled = labeled_rows(targets);
  const std::vector<Index> others = unlabeled_rows(targets);
  if (std::ssize(others) < min_copied) return samples;
  const auto is_labeled_only = [&](auto values, Index j) {
    const auto is_empty = [&](Index row) { return std::isnan(values(row, j)); };
    return nearly_all(others, is_empty) &&
           2 * std::ranges::count_if(labeled, is_empty) < std::ssize(labeled);
  };
  return without_columns(samples, is_labeled_only, "it is filled only where there is a label",
                         summary);
}

}  // namespace ulmus

#include "outofcore/part_schema.hpp"

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "features/encoding.hpp"
#include "schema/columns/empty_columns.hpp"

namespace ulmus {

PartSchema first_schema(const Samples& first) {
  PartSchema schema{.columns = first.columns()};
  for (Column& column : schema.columns) column.categories.clear();
  schema.cells_per_row = match(
      first.values(),
      []<class T>(MatrixView<T> dense) { return static_cast<double>(dense.cols()); },
      []<class T>(SparseView<T> sparse) {
        return ratio(std::ssize(sparse.values), sparse.rows());
      });
  return schema;
}

PartSchema schema_of(const Samples& samples) {
  return {.columns = samples.columns(), .is_filled = filled_columns(samples)};
}

PartSchema schema_of(const Labels& labels) {
  PartSchema schema{.n_rows = labels.rows()};
  for (Index row = 0; row < labels.rows(); ++row) {
    if (!labels.is_labeled(row)) continue;
    ++schema.n_labeled;
    if (!labels.indices.empty()) ++schema.class_sizes[labels.classes[labels.indices[row]]];
  }
  return schema;
}

PartSchema schema_of(const TargetCells& target, Task task) {
  PartSchema schema{.n_rows = std::ssize(target.cells)};
  for (const std::string& cell : target.cells) {
    if (cell.empty()) continue;
    ++schema.n_labeled;
    if (task == Task::classify) ++schema.class_sizes[cell];
  }
  return schema;
}

void merge(const PartSchema& later, PartSchema& total) {
  total.cells_per_row = std::max(total.cells_per_row, later.cells_per_row);
  total.n_rows += later.n_rows;
  total.n_labeled += later.n_labeled;
  for (const auto& [name, size] : later.class_sizes) total.class_sizes[name] += size;
  if (std::ssize(total.class_sizes) > max_classes) {
    fail(phrase("the target has more than {} classes", max_classes),
         {phrase("for a quantity, use {}", option("task", "regress"))});
  }
  if (later.columns.empty()) return;
  if (total.columns.empty()) total.columns = later.columns;
  if (later.columns.size() != total.columns.size()) fail("the parts have different columns");
  total.is_filled.resize(later.is_filled.size());
  for (std::size_t j = 0; j < later.is_filled.size(); ++j) {
    total.is_filled[j] = total.is_filled[j] || later.is_filled[j];
    std::vector<std::string> all;
    std::ranges::set_union(total.columns[j].categories, later.columns[j].categories,
                           std::back_inserter(all));
    total.columns[j].categories = std::move(all);
  }
  proportion_mask(total.columns);  // Checks the limit on features.
}

void leave_out_empty_columns(PartSchema& schema, Summary& summary) {
  leave_out_empty_columns(schema.is_filled, schema.columns, summary);
}

std::vector<std::string> classes_of(const PartSchema& schema, const SpellingRule& rule) {
  Labels kind{.classes = usual_cells(schema.class_sizes, rule)};
  sort_classes(kind);
  return std::move(kind.classes);
}

}  // namespace ulmus

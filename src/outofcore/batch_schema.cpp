#include "outofcore/batch_schema.hpp"

#include <string>

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "features/encoding.hpp"
#include "schema/sheets/label_files.hpp"

namespace ulmus {

void BatchSchema::add(const Dataset& batch) {
  constexpr std::size_t max_warnings = 5;
  if (batch.table.first_row == 0) {
    first_ = {.table = {.fields = batch.table.fields,
                        .dialect = batch.table.dialect,
                        .target_column = batch.table.target_column},
              .summary = batch.summary};
    columns_ = batch.features.columns;
    kind_.name = batch.target.name;
  }
  n_rows_ += batch.table.rows();
  add_categories(batch.features.columns);
  if (batch.table.origin != Origin::array && !request_.layout) empty_.add(batch.features);
  for (const Message& message : batch.summary.messages) {
    if (warning_texts(first_.summary).size() < max_warnings) add_once(message, first_.summary);
  }
  if (request_.options.task != Task::classify) return;
  for (const std::string& cell : batch.target.cells) ++counts_[cell];
  if (std::ssize(counts_) > max_classes + 1) {
    fail({.cause = phrase("the target has more than {} classes", max_classes),
          .advice = {phrase("for a quantity, use {}", option("task", "regress"))}});
  }
}

void BatchSchema::add_categories(const std::vector<Column>& columns) {
  for (std::size_t j = 0; j < columns.size(); ++j) {
    std::vector<std::string> all;
    std::ranges::set_union(columns_[j].categories, columns[j].categories, std::back_inserter(all));
    columns_[j].categories = std::move(all);
  }
  if (!request_.layout) proportion_mask(columns_);  // Checks the limit.
}

Summary BatchSchema::finish() {
  Summary summary;
  empty_.leave_out(columns_, first_.summary);
  describe_reading(first_, n_rows_, columns_, summary);
  note(summary, "It was read in batches, to stay within the memory limit.");
  append(first_.summary, summary);
  if (!request_.options.label_files.empty()) {
    const Table rows{.origin = Origin::array, .row_shape = {n_rows_}};
    const LabelFiles files(read_label_files(request_.options), rows, request_, summary);
    from_files_ = make_labels(files.merged_into({}, summary), request_, summary);
    kind_ = {.classes = from_files_.classes, .name = from_files_.name, .type = from_files_.type};
  } else if (request_.options.task == Task::classify) {
    declare_classes(request_.options.classes, counts_);
    name_classes(counts_, {}, kind_, summary);
  }
  return summary;
}

Labels BatchSchema::labels_of(const Dataset& batch) const {
  if (request_.options.label_files.empty())
    return labels_like(kind_, batch.target, request_.options.task);
  std::vector<Index> rows(batch.table.rows());
  std::iota(rows.begin(), rows.end(), batch.table.first_row);
  if (rows.back() >= n_rows_) fail("the file changed while it was read");
  Labels labels = kind_;
  if (request_.options.task == Task::classify) labels.indices = take(from_files_.indices, rows);
  if (request_.options.task == Task::regress) labels.values = take(from_files_.values, rows);
  return labels;
}

}  // namespace ulmus

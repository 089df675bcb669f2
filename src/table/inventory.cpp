#include "table/inventory.hpp"

#include <numeric>
#include <set>

#include "core/fail.hpp"
#include "core/labels.hpp"
#include "core/limits.hpp"
#include "features/encoding.hpp"
#include "table/label_files.hpp"

namespace ulmus {

void Inventory::add(const Dataset& batch, const Targets& targets, Task task) {
  constexpr std::size_t most_warnings = 5;
  if (batch.first_row == 0) {
    whole_ = {.columns = batch.columns, .summary = batch.summary};
    spelling_ = spelling_note(batch);
    is_text_ = batch.table.has_value();
    kind_.name = targets.name;
  }
  whole_.row_shape = {batch.first_row + batch.row_shape[0]};
  add_categories(batch.columns);
  std::vector<std::string>& warnings = whole_.summary.warnings;
  for (const std::string& warning : batch.summary.warnings) {
    if (warnings.size() < most_warnings && std::ranges::count(warnings, warning) == 0) {
      warnings.push_back(warning);
    }
  }
  if (task == Task::regress) return;
  for (const std::string& cell : targets.cells) ++counts_[cell];
  if (std::ssize(counts_) > max_classes + 1) {
    fail("the target has more than {} classes; for a quantity, use --task regress", max_classes);
  }
}

void Inventory::add_categories(const std::vector<Column>& columns) {
  for (std::size_t j = 0; j < columns.size(); ++j) {
    std::vector<std::string>& all = whole_.columns[j].categories;
    const std::set<std::string> known(all.begin(), all.end());
    for (const std::string& name : columns[j].categories) {
      if (!known.contains(name)) all.push_back(name);
    }
    if (is_text_) std::ranges::sort(all);
  }
  one_hot_mask(whole_.columns);  // Checks the limit.
}

Summary Inventory::finish(const ReadOptions& options) {
  Summary summary = whole_.summary;
  summary.notes.insert(
      summary.notes.begin(),
      {size_note(whole_) + spelling_, "It was read in batches, to stay within the memory limit."});
  if (!options.label_files.empty()) {
    const Targets targets = LabelFiles(options, whole_.row_shape).merged_into({}, summary);
    whole_.labels = make_labels(targets, options.task, summary);
    kind_ = take(whole_.labels, {});
  } else if (options.task == Task::classify) {
    name_classes(counts_, kind_, summary);
  }
  return summary;
}

Labels Inventory::labels_of(const Dataset& batch, const Targets& targets, Task task) const {
  if (whole_.labels.rows() == 0) return labels_like(kind_, targets, task);
  std::vector<Index> rows(batch.row_shape[0]);
  std::iota(rows.begin(), rows.end(), batch.first_row);
  return take(whole_.labels, rows);
}

}  // namespace ulmus

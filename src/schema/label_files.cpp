#include "schema/label_files.hpp"

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/cells.hpp"
#include "io/registry.hpp"
#include "schema/columns.hpp"

namespace ulmus {
namespace {

struct FileTargets {
  TargetCells targets;
  bool is_sheet = false;
};

void require_count(Index n_labels, Index n_rows) {
  if (n_labels != n_rows) {
    fail(
        "it has {}, but the data has {}; give one for each row, blank where there is none, or a "
        "sheet with a ulmus_row column",
        counted(n_labels, "label"), counted(n_rows, "row"));
  }
}

// A line more than there are rows may be a header, and blank lines may follow the last.
TargetCells line_targets(LabelList list, const ReadOptions& options, Index n_rows) {
  std::vector<std::string>& lines = list.cells;
  const bool has_header = std::ssize(lines) > n_rows && !lines[0].empty() &&
                          (!lines[n_rows].empty() ||
                           (!parse_double(lines[0]) && std::ranges::count(lines, lines[0]) == 1));
  std::string name;
  if (has_header) {
    if (!parse_double(lines[0])) name = lines[0];
    // pandas calls a nameless column 0. Any other number is one label too many.
    if (!name.empty() || lines[0] == "0") {
      lines.erase(lines.begin());
      list.lines.erase(list.lines.begin());
    }
  }
  while (std::ssize(lines) > n_rows && lines.back().empty()) lines.pop_back();
  require_count(std::ssize(lines), n_rows);
  return {list_targets(list, options).cells, name};
}

TargetCells array_targets(const LabelList& list, const ReadOptions& options,
                          const std::vector<Index>& row_shape) {
  const std::vector<Index>& shape = list.array_shape;
  if (row_shape.size() == 2 && shape != row_shape && shape.size() == 2 && shape[0] > 1 &&
      shape[1] > 1) {
    fail("it is {} x {}, but the image is {} x {}", shape[0], shape[1], row_shape[0], row_shape[1]);
  }
  require_count(list.size(), element_count(row_shape));
  return list_targets(list, options);
}

FileTargets table_targets(const Table& table, const ReadOptions& options, Index n_rows) {
  const std::vector<std::string> names = table.names();
  Index column = table.cols() - 1;
  while (column > 0 && is_own_column(names[column])) --column;
  if (options.target && std::ranges::count(names, *options.target) > 0) {
    column = find_column(names, *options.target, "target");
  }
  if (is_own_column(names[column])) fail("it has no column of labels");
  TargetCells given = column_targets(table, column, options);
  const Index numbers = std::ranges::find(names, "ulmus_row") - names.begin();
  if (numbers == table.cols()) {
    require_count(table.rows(), n_rows);
    return {std::move(given)};
  }
  FileTargets sheet{{std::vector<std::string>(n_rows), given.name}, true};
  for (Index i = 0; i < table.rows(); ++i) {
    const std::string_view cell = table.text->cell(i, numbers);
    const Index row = parse_index(canonical(cell, table.dialect.decimal)).value_or(0);
    if (row < 1 || row > n_rows) {
      fail_at(table.place(i, numbers), "{} is not a row from 1 to {}", shown(cell), n_rows);
    }
    std::string& label = sheet.targets.cells[row - 1];
    if (given.cells[i].empty()) continue;
    if (!label.empty() && folded(label) != folded(given.cells[i])) {
      fail_at(table.place(i), "row {} is labelled both {} and {}", row, shown(label),
              shown(given.cells[i]));
    }
    label = given.cells[i];
  }
  return sheet;
}

FileTargets file_targets(LabelFile file, const ReadOptions& options,
                         const std::vector<Index>& row_shape) {
  const Index n_rows = element_count(row_shape);
  return match(
      file, [&](Table& table) { return table_targets(table, options, n_rows); },
      [&](LabelList& list) {
        return FileTargets{list.array_shape.empty() ? line_targets(std::move(list), options, n_rows)
                                                    : array_targets(list, options, row_shape)};
      });
}

void overlay(const TargetCells& upper, TargetCells& lower) {
  lower.cells.resize(upper.cells.size());
  for (std::size_t row = 0; row < upper.cells.size(); ++row) {
    if (!upper.cells[row].empty()) lower.cells[row] = upper.cells[row];
  }
  if (lower.name.empty()) lower.name = upper.name;
}

}  // namespace

LabelFiles::LabelFiles(const ReadOptions& options, const std::vector<Index>& row_shape)
    : n_rows_(element_count(row_shape)) {
  for (const std::string& source : options.label_files) {
    const FileTargets file = in_file(
        source, [&] { return file_targets(read_label_file(source, options), options, row_shape); });
    overlay(file.targets, merged_);
    covers_rows_ = covers_rows_ || !file.is_sheet;
  }
}

bool LabelFiles::agree_with(const TargetCells& column) const {
  std::set<std::string> classes;
  for (const std::string& cell : merged_.cells) classes.insert(folded(cell));
  Index n_both = 0;
  Index n_same = 0;
  bool all_known = true;
  for (Index row = 0; row < n_rows_; ++row) {
    const std::string own = folded(column.cells[row]);
    all_known = all_known && (own.empty() || classes.contains(own));
    if (own.empty() || merged_.cells[row].empty()) continue;
    ++n_both;
    n_same += own == folded(merged_.cells[row]) ? 1 : 0;
  }
  return n_both == 0 ? all_known : ratio(n_same, n_both) >= 0.9;
}

TargetCells LabelFiles::merged_into(TargetCells own, Summary& summary) const {
  if (empty()) {
    own.cells.resize(n_rows_);
    return own;
  }
  if (covers_rows_ && !own.cells.empty() && std::ranges::count(own.cells, "") == 0) {
    note(summary, "Used the labels of {} in place of the data's own.", option("labels"));
    own.cells.clear();
  }
  Index n_changed = 0;
  for (std::size_t row = 0; row < own.cells.size(); ++row) {
    const std::string& given = merged_.cells[row];
    if (!own.cells[row].empty() && !given.empty() && folded(own.cells[row]) != folded(given)) {
      ++n_changed;
    }
  }
  if (n_changed > 0) {
    note(summary, "{} corrects {}.", option("labels"), counted(n_changed, "label"));
  }
  overlay(merged_, own);
  return own;
}

}  // namespace ulmus

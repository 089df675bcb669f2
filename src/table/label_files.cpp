#include "table/label_files.hpp"

#include <set>

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "table/array.hpp"
#include "table/cells.hpp"
#include "table/formats.hpp"

namespace ulmus {
namespace {

struct LabelFile {
  Targets targets;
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

// One label on each line, where a blank line is a row without one.
Targets list_targets(std::string_view text, const ReadOptions& options, Index n_rows) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const Records record(take_line(text), '\x1F');  // Takes the quotes off.
    const std::string_view cell = record.size() == 0 ? "" : record.cell(0, 0);
    lines.emplace_back(options.verbatim ? cell : unguarded(cell));
  }
  const bool has_header = std::ssize(lines) > n_rows && !lines[0].empty() &&
                          (!lines[n_rows].empty() ||
                           (!parse_double(lines[0]) && std::ranges::count(lines, lines[0]) == 1));
  Targets targets;
  if (has_header) {
    if (!parse_double(lines[0])) targets.name = lines[0];
    // pandas calls a nameless column 0. Any other number is one label too many.
    if (!targets.name.empty() || lines[0] == "0") lines.erase(lines.begin());
  }
  while (std::ssize(lines) > n_rows && lines.back().empty()) lines.pop_back();
  require_count(std::ssize(lines), n_rows);
  const TargetReader read(options, options.decimal.value_or('.'));
  for (const std::string& line : lines) targets.cells.push_back(read(line));
  return targets;
}

LabelFile table_targets(const TextTable& table, const ReadOptions& options, Index n_rows) {
  const std::vector<std::string>& names = table.names();
  Index column = table.cols() - 1;
  while (column > 0 && is_own_column(names[column])) --column;
  if (options.target && std::ranges::count(names, *options.target) > 0) {
    column = find_column(names, *options.target, "--target");
  }
  if (is_own_column(names[column])) fail("it has no column of labels");
  Targets given = column_targets(table, column, options);
  const Index numbers = std::ranges::find(names, "ulmus_row") - names.begin();
  if (numbers == table.cols()) {
    require_count(table.rows(), n_rows);
    return {std::move(given)};
  }
  LabelFile sheet{{std::vector<std::string>(n_rows), given.name}, true};
  for (Index i = 0; i < table.rows(); ++i) {
    const std::string_view cell = table.cell(i, numbers);
    const Index row = parse_index(canonical(cell, table.dialect().decimal)).value_or(0);
    if (row < 1 || row > n_rows) {
      fail("{}: {} is not a row from 1 to {}", table.place(i, numbers), shown(cell), n_rows);
    }
    std::string& label = sheet.targets.cells[row - 1];
    if (given.cells[i].empty()) continue;
    if (!label.empty() && folded(label) != folded(given.cells[i])) {
      fail("line {}: row {} is labelled both {} and {}", table.line(i), row, shown(label),
           shown(given.cells[i]));
    }
    label = given.cells[i];
  }
  return sheet;
}

LabelFile read_label_file(const std::string& source, const ReadOptions& options,
                          const std::vector<Index>& row_shape) {
  const Index n_rows = element_count(row_shape);
  Content content = read_content(source, options, Wanted::labels);
  if (content.arrays) {
    const Array& array = content.arrays->features;
    if (row_shape.size() == 2 && array.shape != row_shape && std::ssize(array.shape) == 2 &&
        array.shape[0] > 1 && array.shape[1] > 1) {
      fail("it is {} x {}, but the image is {} x {}", array.shape[0], array.shape[1], row_shape[0],
           row_shape[1]);
    }
    require_count(element_count(array.shape), n_rows);
    return {array_targets(array, options)};
  }
  // Blanks part the words of a label, unless the data's own separator is blanks.
  const char separator = likeliest_separator(content.text);
  const bool is_sheet = content.text.find("ulmus_row") != std::string::npos;
  if (!is_sheet &&
      (separator == ' ' || Records(content.text, separator, {.most = 100}).usual_length() < 2)) {
    return {list_targets(content.text, options, n_rows)};
  }
  const ReadOptions plain{.decimal = options.decimal};
  return table_targets(TextTable(content.text, content.dialect, plain), options, n_rows);
}

void overlay(const Targets& upper, Targets& lower) {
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
    const LabelFile file =
        in_file(source, [&] { return read_label_file(source, options, row_shape); });
    overlay(file.targets, merged_);
    covers_rows_ = covers_rows_ || !file.is_sheet;
  }
}

bool LabelFiles::agree_with(const Targets& column) const {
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

Targets LabelFiles::merged_into(Targets own, Summary& summary) const {
  if (empty()) {
    own.cells.resize(n_rows_);
    return own;
  }
  if (covers_rows_ && !own.cells.empty() && std::ranges::count(own.cells, "") == 0) {
    summary.notes.emplace_back("Used the labels of --labels in place of the data's own.");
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
    summary.notes.push_back(fmt::format("--labels corrects {}.", counted(n_changed, "label")));
  }
  overlay(merged_, own);
  return own;
}

}  // namespace ulmus

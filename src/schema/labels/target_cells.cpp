#include "schema/labels/target_cells.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/units.hpp"
#include "schema/columns/unit_columns.hpp"
#include "schema/labels/listed_labels.hpp"

namespace ulmus {
namespace {

// Turns a target's cells, as the source spells them, into those of TargetCells.
class TargetReader {
 public:
  // A regression's cells may have this `unit`. Among `declared` categories, a word such as NA is a
  // class unless the options name it.
  explicit TargetReader(const ReadRequest& request, char decimal = '.', std::string unit = {},
                        bool declared = false)
      : task_(request.options.task),
        decimal_(decimal),
        unit_(std::move(unit)),
        classes_(request.known_classes()) {
    for (const std::string& marker : request.options.unlabeled) {
      markers_.push_back(canonical(trimmed(marker), '.'));
    }
    if (declared && request.options.unlabeled == ReadOptions().unlabeled) markers_ = {"?"};
  }

  // Throws if a regression's target is no finite number.
  std::string operator()(std::string_view cell) const {
    cell = trimmed(cell);
    if (cell.empty() || (static_cast<unsigned char>(cell[0]) > 0x7F && spelling_key(cell).empty()))
      return "";
    const auto listed = task_ == Task::classify ? listed_items(cell, false) : std::nullopt;
    if (listed && std::ranges::count(classes_, cell) == 0)
      return fmt::format("{}", fmt::join(*listed, std::string{tag_separator}));
    const std::string text = canonical(cell, decimal_);
    // NumPy and C write NaN in lower case.
    const std::string_view spelling = text == "nan" ? std::string_view("NaN") : text;
    const bool is_marker =
        std::ranges::count(markers_, spelling) + std::ranges::count(markers_, text) > 0;
    if (task_ != Task::regress) {
      const bool is_absent = is_marker || is_spreadsheet_error(cell);
      // A model may have a word such as N/A for a class.
      if (is_absent && (!is_missing(cell) || std::ranges::count(classes_, cell) == 0)) return "";
      return text == cell ? text : code_text(cell, decimal_);
    }
    if (is_marker || is_missing(cell)) return "";
    const std::optional<double> value =
        unit_.empty() ? cell_number(cell, decimal_) : number_in(unit_, cell, decimal_);
    if (!value && unit_.empty() && cell_quantity(cell, decimal_))
      fail("the target {} has a unit that other cells lack; write all in one", shown(cell));
    if (!value || std::isinf(*value)) {
      fail(phrase("the target {} is not a finite number{}", shown(cell),
                  unit_.empty() ? "" : " of " + shown(unit_)),
           {phrase("if it means \"no label\", name it with {}", option("unlabeled"))});
    }
    return number_text(*value);
  }

 private:
  Task task_;
  char decimal_;
  std::string unit_;
  std::vector<std::string> markers_;
  std::span<const std::string> classes_;
};

// Adds the markers of the rows without a label.
template <class CellAt>
void collect_markers(TargetCells& target, CellAt cell_at) {
  std::optional<std::string> last;
  for (Index row = 0; row < std::ssize(target.cells); ++row) {
    if (!target.cells[row].empty()) continue;
    const std::string_view cell = cell_at(row);
    if (cell != last) target.markers.insert(last.emplace(cell));
  }
}

}  // namespace

std::vector<Index> TargetCells::in_file(const std::vector<Index>& rows) const {
  return positions.empty() ? rows : take(positions, rows);
}

TargetCells column_targets(const Table& table, Index column, const ReadRequest& request) {
  const bool is_text = table.has_text(column);
  Summary on_units;
  const bool may_have_unit = is_text && request.options.task == Task::regress;
  const std::string unit = may_have_unit ? shared_unit(table, {column}, false, on_units) : "";
  const TargetReader read(request, is_text ? table.dialect.decimal : '.', unit,
                          table.fields[column].type == CellType::category);
  TargetCells target{std::vector<std::string>(table.rows()), table.fields[column].name};
  parallel_chunks(table.rows(), 1024, [&](Index first, Index count) {
    // In a loop of their own, the waits for these scattered cells overlap.
    std::vector<std::string_view> cells(count);
    for (Index i = 0; i < count && is_text; ++i) cells[i] = table.text->cell(first + i, column);
    for (Index row = first; row < first + count; ++row) {
      target.cells[row] = locating_errors([&](Place& place) { place = table.place(row, column); },
                                          [&] {
                                            return is_text ? read(cells[row - first])
                                                           : read(table.number_cell(row, column));
                                          });
    }
  });
  if (unit != abbreviated_count) target.unit = unit;
  target.warnings = std::move(on_units.messages);
  if (request.options.task == Task::multilabel) replace_joining_hashes(target.cells);
  if (is_text) collect_markers(target, [&](Index row) { return table.text->cell(row, column); });
  return target;
}

TargetCells list_targets(const LabelList& list, const ReadRequest& request) {
  const TargetReader read(request, list.decimal);
  TargetCells target;
  for (Index row = 0; row < list.size(); ++row) {
    const auto locate = [&](Place& place) {
      place = list.lines.empty() ? Place{.row = row + 1} : Place{.line = list.lines[row]};
    };
    target.cells.push_back(locating_errors(locate, [&] {
      return list.numbers.empty() ? read(list.cells[row])
                                  : read(number_cell_text(list.numbers[row]));
    }));
  }
  if (list.numbers.empty())
    collect_markers(target, [&](Index row) { return trimmed(list.cells[row]); });
  return target;
}

void require_label_count(Index n_labels, Index n_rows) {
  if (n_labels == n_rows) return;
  fail(
      "it has {}, but the data has {}; give one for each row, blank where there is none, or a "
      "sheet with a ulmus_row column",
      counted(n_labels, "label"), counted(n_rows, "row"));
}

void join_units(const TargetCells& further, TargetCells& joined) {
  if (joined.unit.empty()) joined.unit = further.unit;
  if (further.unit.empty() || unit_ratio(further.unit, joined.unit) == 1) return;
  fail(phrase("the target is in {} in one file, and in {} in another", shown(joined.unit),
              shown(further.unit)),
       {phrase("write all in one unit")});
}

void warn_of_doubts(const TargetCells& target, const ReadOptions& options, Summary& summary) {
  for (const Message& message : target.warnings) add_once(message, summary);
  if (options.task == Task::regress || options.unlabeled != ReadOptions().unlabeled) return;
  const auto is_blank_or_initials = [](const std::string& cell) {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    return cell.empty() || (cell.size() == 2 && std::ranges::all_of(cell, is_capital));
  };
  for (const std::string& marker : target.markers) {
    const std::string lower = folded(marker);
    if (lower != "na" && lower != "n/a" && lower != "null") continue;
    const bool is_like_classes = marker == "NA" &&
                                 std::ranges::all_of(target.cells, is_blank_or_initials) &&
                                 !std::ranges::all_of(target.cells, &std::string::empty);
    if (target.markers.size() == 1 && !is_like_classes) continue;
    warn(summary, {.column_name = target.name},
         phrase(
             "{} is taken for no label, though {}", shown(marker),
             is_like_classes ? "it looks like the classes" : "other rows mark that in another way"),
         {phrase("if it is a class, name the true markers with {}, such as {}", option("unlabeled"),
                 option("unlabeled", "'?'"))});
  }
}

std::string label_key(std::string_view cell, char decimal) {
  return spelling_key(canonical(cell, decimal));
}

}  // namespace ulmus

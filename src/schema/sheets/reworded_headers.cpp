#include "schema/sheets/reworded_headers.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/messages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/output_columns.hpp"
#include "schema/sheets/sheet_columns.hpp"

namespace ulmus {
namespace {

std::string header_key(const std::string& header) {
  std::string key = spelling_key(header);
  std::ranges::replace_if(
      key, [](char c) { return c == ' ' || c == '-' || c == '.'; }, '_');
  return key;
}

// A header that only starts like these, such as "Ulmus minor", is the user's.
bool is_written_by_ulmus(const std::string& key) {
  constexpr std::array of_sheets{
      "ulmus_row",       "ulmus_annotator", "ulmus_asked",   "ulmus_weight",  "ulmus_written",
      "ulmus_suggested", "ulmus_doubt",     "ulmus_answers", "ulmus_checked", "ulmus_note",
      "ulmus_search",    "ulmus_turn",      "ulmus_not",     "ulmus_guess",   "ulmus_task"};
  return std::ranges::count(of_sheets, key) > 0 || is_result_column(key);
}

// The different cells of a column, but for empty ones. There are none if its header is known.
std::set<std::string> unknown_cells(const Table& sheet, Index column,
                                    const std::vector<std::string>& data_names) {
  const std::string key = header_key(sheet.fields[column].name);
  std::set<std::string> cells;
  if (is_ulmus_column(key) || std::ranges::count(data_names, key, header_key) > 0) return cells;
  for (const Index row : filled_rows(sheet, column))
    cells.insert(spelling_key(sheet.text->cell(row, column)));
  return cells;
}

void take_for(const char* name, Index column, Table& sheet) {
  note(sheet.summary, "Took the column {} for {}.", shown(sheet.fields[column].name), name);
  sheet.fields[column].name = name;
}

// Returns the column ulmus_asked. The last one is for the answers, whatever they say.
std::optional<Index> restore_ways(Table& sheet, const std::vector<std::string>& data_names) {
  if (const std::optional<Index> column = sheet.field_named("ulmus_asked")) return column;
  const auto is_way = [](const std::string& cell) { return named<Asked>(cell).has_value(); };
  // Only ulmus_weight or ulmus_checked may stand between it and the answers.
  for (Index j = sheet.cols() - 2; j >= std::max<Index>(sheet.cols() - 3, 1); --j) {
    const std::set<std::string> cells = unknown_cells(sheet, j, data_names);
    // A word such as "confirmed" alone may be a person's own remark.
    const bool has_questions = cells.contains("random") || cells.contains("chosen");
    if (!has_questions || !std::ranges::all_of(cells, is_way)) continue;
    take_for("ulmus_asked", j, sheet);
    return j;
  }
  return std::nullopt;
}

}  // namespace

void restore_headers(Table& sheet, const std::vector<std::string>& data_names) {
  if (sheet.origin != Origin::file || sheet.header.empty()) return;
  for (Field& field : sheet.fields) {
    if (const std::string key = header_key(field.name); is_written_by_ulmus(key)) field.name = key;
  }
  const std::optional<Index> ways = restore_ways(sheet, data_names);
  if (!ways || sheet.field_named("ulmus_annotator") || sheet.field_named("ulmus_predicted")) return;
  Index j = *ways;
  while (j > 0 && is_ulmus_column(sheet.fields[j].name)) --j;
  if (j > 0 && unknown_cells(sheet, j, data_names).size() == 1 &&
      filled_rows(sheet, j) == filled_rows(sheet, *ways)) {
    take_for("ulmus_annotator", j, sheet);
  }
}

}  // namespace ulmus

#include "schema/sheets/sheet_columns.hpp"

#include <map>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/output_columns.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/last_column.hpp"
#include "schema/labels/target_cells.hpp"

namespace ulmus {
namespace {

// What a sheet does with a column that it shares with its table, from the weakest sign that the
// answers are there to the strongest.
enum class SharedUse { repeats, leaves_empty, corrects, fills_gaps };

SharedUse use_of(const Table& sheet, const Table& table, std::vector<SharedColumn> shared,
                 SharedColumn column) {
  std::erase_if(shared, [&](SharedColumn other) { return other.in_sheet == column.in_sheet; });
  const std::vector<Index> rows = filled_rows(sheet, column.in_sheet);
  if (rows.empty()) return SharedUse::leaves_empty;
  // This column is all that the rows can be found by.
  if (shared.empty() && !row_number_column(sheet) && sheet.rows() != table.rows())
    return SharedUse::repeats;
  const RowMatches matches =
      match_rows(sheet, rows, stated_rows(sheet, rows, table, !shared.empty()), table, shared);
  const std::vector<std::string> names = table.names();
  const bool is_usual_target =
      std::all_of(names.begin() + column.in_table + 1, names.end(), is_ulmus_column);
  SharedUse use = SharedUse::repeats;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::string_view answer = sheet.text->cell(rows[k], column.in_sheet);
    for (const Index row : matches.rows[k]) {
      const std::string_view in_table = table.text->cell(row, column.in_table);
      if (is_missing(in_table) && !is_missing(answer)) return SharedUse::fills_gaps;
      if (is_usual_target &&
          label_key(in_table, table.dialect.decimal) != label_key(answer, sheet.dialect.decimal)) {
        use = SharedUse::corrects;
      }
    }
  }
  return use;
}

// The shared column that is likeliest to hold answers. The target is written last; if the sheet's
// columns were moved, it is likely the table's last.
std::pair<Index, SharedUse> likeliest_shared(const Table& sheet, const Table& table,
                                             const std::vector<SharedColumn>& shared) {
  std::pair best(shared.back().in_sheet, use_of(sheet, table, shared, shared.back()));
  const SharedColumn other = std::ranges::max(shared, {}, &SharedColumn::in_table);
  if (other.in_sheet == best.first || best.second == SharedUse::fills_gaps) return best;
  const SharedUse use = use_of(sheet, table, shared, other);
  return use > best.second ? std::pair(other.in_sheet, use) : best;
}

// The column of answers, if the options, a model, an earlier file or a labelling tool names it.
std::optional<Index> named_answers(const Table& sheet, const Table& table,
                                   const ReadRequest& request, const std::string& earlier_name) {
  const std::string given = request.options.target.value_or("");
  const Index position = parse_index(given).value_or(0);
  const bool is_position = position >= 1 && position <= table.cols();
  for (const std::string& name : {given, is_position ? table.fields[position - 1].name : "",
                                  request.layout ? request.layout->target : "", earlier_name}) {
    if (const auto named = find_named(sheet.names(), name)) return named;
  }
  if (bookkeeping_fields(sheet).empty() || row_number_column(sheet)) return std::nullopt;
  return exported_target(sheet, possible_targets(sheet));
}

bool is_for_notes(const std::string& name) {
  const std::string lower = folded(name);
  return std::ranges::any_of(std::array{"note", "comment", "remark", "unnamed: "},
                             [&](const char* start) { return lower.starts_with(start); });
}

}  // namespace

std::vector<Index> filled_rows(const Table& table, Index column) {
  return indices_where(table.rows(),
                       [&](Index row) { return !table.text->cell(row, column).empty(); });
}

std::optional<Index> row_number_column(const Table& sheet) {
  return find_named(sheet.names(), "ulmus_row");
}

SheetColumns sheet_columns(const Table& sheet, const Table& table) {
  // A name that is used twice, or is empty, matches in order.
  std::multimap<std::string, Index> unmatched;
  const std::vector<std::string> header = input_header(table);
  for (Index j = 0; j < table.cols() && table.origin != Origin::array; ++j)
    unmatched.emplace(trimmed(header[j]), j);
  const std::set<Index> bookkeeping = bookkeeping_fields(sheet);
  SheetColumns columns;
  for (Index j = 0; j < sheet.cols(); ++j) {
    if (is_ulmus_column(sheet.fields[j].name)) continue;
    const std::string name(sheet.header.empty() ? "" : trimmed(sheet.header[j]));
    const auto found = unmatched.lower_bound(name);
    if (sheet.header.empty() || found == unmatched.end() || found->first != name) {
      if (!bookkeeping.contains(j)) columns.added.push_back(j);
    } else {
      columns.shared.push_back({j, found->second});
      unmatched.erase(found);
    }
  }
  return columns;
}

Index stated_position(const Table& sheet, Index row, Index numbers) {
  return parse_index(canonical(sheet.text->cell(row, numbers), sheet.dialect.decimal)).value_or(0) -
         1;
}

std::vector<Index> stated_rows(const Table& sheet, const std::vector<Index>& rows,
                               const Table& table, bool has_cells) {
  const Index n_rows = table.sampling ? table.sampling->n_rows : table.rows();
  const std::optional<Index> numbers = row_number_column(sheet);
  if (!numbers && !has_cells) require_label_count(sheet.rows(), n_rows);
  if (!numbers) return sheet.rows() == n_rows ? rows : std::vector<Index>(rows.size(), -1);
  std::vector<Index> stated;
  for (const Index i : rows) {
    const Index position = stated_position(sheet, i, *numbers);
    if ((position < 0 || position >= n_rows) && !has_cells)
      fail_at(sheet.place(i, *numbers), "{} is not a row from 1 to {}",
              shown(sheet.text->cell(i, *numbers)), n_rows);
    stated.push_back(table.row_at(position));
  }
  return stated;
}

Index answer_column(const Table& sheet, const Table& table, const ReadRequest& request,
                    const std::string& earlier_name, Summary& summary) {
  if (const auto named = named_answers(sheet, table, request, earlier_name)) return *named;
  const std::vector<std::string> names = sheet.names();
  const std::optional<std::string>& given = request.options.target;
  auto [shared, added] = sheet_columns(sheet, table);
  if (added.empty() && shared.empty()) fail("it has no column of labels");
  if (added.empty() && (given || std::ranges::is_sorted(shared, {}, &SharedColumn::in_table)))
    return shared.back().in_sheet;
  const bool may_share = !shared.empty() && !given;
  const auto [likeliest, use] =
      may_share ? likeliest_shared(sheet, table, shared) : std::pair(Index{-1}, SharedUse::repeats);
  if (added.empty() || use == SharedUse::fills_gaps) return likeliest;
  const auto usual = std::ranges::find(added, "label", [&](Index j) { return names[j]; });
  if (usual != added.end() && (use == SharedUse::repeats || !filled_rows(sheet, *usual).empty()))
    return *usual;
  const auto for_notes = [&](Index j) { return is_for_notes(names[j]); };
  const bool only_notes = std::ranges::all_of(added, for_notes);
  if (!only_notes) std::erase_if(added, for_notes);
  if (added.size() > 1 && !sheet.has_last_column)
    fail(unclear_target(sheet, added), {phrase("name one with {}", option("target"))});
  if (use == SharedUse::leaves_empty && !only_notes && !filled_rows(sheet, added.back()).empty()) {
    fail(phrase("it has no answers under {}, but some text under {}", shown(names[likeliest]),
                shown(names[added.back()])),
         {phrase("fill in the first"),
          phrase("if the second holds the labels, name it with {}", option("target"))});
  }
  if (use != SharedUse::repeats || (may_share && only_notes)) return likeliest;
  if (added.size() > 1 && !sheet.header.empty() && row_number_column(sheet)) {
    warn(summary, {.column_name = names[added.back()]},
         phrase("of several columns, this one is taken for the labels"),
         {phrase("name the right one with {}", option("target"))});
  }
  return added.back();
}

}  // namespace ulmus

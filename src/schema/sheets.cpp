#include "schema/sheets.hpp"

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"
#include "io/registry.hpp"
#include "schema/columns.hpp"
#include "schema/row_matching.hpp"

namespace ulmus {
namespace {

std::optional<Index> row_number_column(const Table& sheet) {
  return find_named(sheet.names(), "ulmus_row");
}

// A sheet's columns, less those that Ulmus added.
struct SheetColumns {
  std::vector<SharedColumn> shared{};  // The table has them too.
  std::vector<Index> added{};
};

SheetColumns sheet_columns(const Table& sheet, const Table& table) {
  // A name that is used twice, or is empty, matches in order.
  std::multimap<std::string, Index> unmatched;
  for (Index j = 0; j < table.cols() && table.origin != Origin::array; ++j)
    unmatched.emplace(table.header.empty() ? numbered_column(j) : trimmed(table.header[j]), j);
  SheetColumns columns;
  for (Index j = 0; j < sheet.cols(); ++j) {
    if (is_own_column(sheet.fields[j].name)) continue;
    const std::string name(sheet.header.empty() ? "" : trimmed(sheet.header[j]));
    const auto found = unmatched.lower_bound(name);
    if (sheet.header.empty() || found == unmatched.end() || found->first != name) {
      columns.added.push_back(j);
    } else {
      columns.shared.push_back({j, found->second});
      unmatched.erase(found);
    }
  }
  return columns;
}

std::vector<Index> filled_rows(const Table& table, Index column) {
  std::vector<Index> rows = all_indices(table.rows());
  std::erase_if(rows, [&](Index row) { return table.text->cell(row, column).empty(); });
  return rows;
}

// The row of the table that the sheet gives for each of its `rows`: by number, or else by position.
// If cells may find it too, one that is no row is -1.
std::vector<Index> stated_rows(const Table& sheet, const std::vector<Index>& rows, Index n_rows,
                               bool has_cells) {
  const std::optional<Index> numbers = row_number_column(sheet);
  if (!numbers && !has_cells) require_label_count(sheet.rows(), n_rows);
  if (!numbers) return sheet.rows() == n_rows ? rows : std::vector<Index>(rows.size(), -1);
  std::vector<Index> stated;
  for (const Index i : rows) {
    const std::string_view cell = sheet.text->cell(i, *numbers);
    const Index row = parse_index(canonical(cell, sheet.dialect.decimal)).value_or(0);
    const bool exists = row >= 1 && row <= n_rows;
    if (!exists && !has_cells)
      fail_at(sheet.place(i, *numbers), "{} is not a row from 1 to {}", shown(cell), n_rows);
    stated.push_back(exists ? row - 1 : -1);
  }
  return stated;
}

// Whether a column that a sheet shares with its table is where the answers go, or else a feature
// that it repeats.
bool takes_answers(const Table& sheet, const Table& table, std::vector<SharedColumn> shared,
                   SharedColumn column) {
  std::erase_if(shared, [&](SharedColumn other) { return other.in_sheet == column.in_sheet; });
  const std::vector<Index> rows = filled_rows(sheet, column.in_sheet);
  const RowMatches matches = match_rows(
      sheet, rows, stated_rows(sheet, rows, table.rows(), !shared.empty()), table, shared);
  const std::vector<std::string> names = table.names();
  const bool is_usual_target =
      std::all_of(names.begin() + column.in_table + 1, names.end(), is_own_column);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const std::string answer =
        label_key(sheet.text->cell(rows[k], column.in_sheet), sheet.dialect.decimal);
    const auto is_changed = [&](Index row) {
      const std::string_view own = table.text->cell(row, column.in_table);
      return label_key(own, table.dialect.decimal) != answer &&
             (is_usual_target || is_missing(own));
    };
    if (std::ranges::any_of(matches.rows[k], is_changed)) return true;
  }
  return rows.empty();
}

bool is_for_notes(const std::string& name) {
  const std::string lower = folded(name);
  return std::ranges::any_of(std::array{"note", "comment", "remark", "unnamed: "},
                             [&](const char* start) { return lower.starts_with(start); });
}

bool are_copies(const Table& table, const std::vector<Index>& rows, std::optional<Index> target) {
  for (Index j = 0; j < table.cols(); ++j) {
    if (j == target || is_own_column(table.fields[j].name)) continue;
    const auto differs = [&](Index row) {
      return table.text->cell(row, j) != table.text->cell(rows[0], j);
    };
    if (std::ranges::any_of(rows, differs)) return false;
  }
  return true;
}

// Says what became of the sheet's `rows` that fit none of the table's. In a table that has kept its
// order, they were edited, and go by their number.
void settle_unmatched(const Table& sheet, const std::vector<Index>& rows,
                      const std::vector<Index>& stated, const RowMatches& matches,
                      std::vector<Index>& found, Summary& summary) {
  const Index n_unmatched = std::ranges::count(found, -1);
  if (n_unmatched == 0) return;
  const Place first = sheet.place(rows[std::ranges::find(found, -1) - found.begin()]);
  const std::string count =
      fmt::format("{} of its {}", n_unmatched, counted(std::ssize(rows), "answer"));
  const bool is_in_order = std::ranges::all_of(all_indices(std::ssize(rows)), [&](Index k) {
    return found[k] < 0 ? matches.resembles_stated[k] : found[k] == stated[k];
  });
  if (is_in_order) {
    found = stated;
    warn(summary, first,
         phrase("the data's cells differ from these; {} went by the row number alone", count));
  } else if (2 * n_unmatched > std::ssize(rows)) {
    fail({.place = first,
          .cause = phrase("no row of the data has these cells, nor those of {} in all", count),
          .advice = {phrase("give the data that it was made from"),
                     phrase("remove the columns that it repeats, to go by row numbers alone")}});
  } else {
    warn(summary, first, phrase("no row of the data has these cells; {} went unused", count));
  }
}

}  // namespace

Index SheetReader::answer_column(const Table& sheet, const std::string& earlier_name,
                                 Summary& summary) const {
  const std::vector<std::string> names = sheet.names();
  const std::optional<std::string>& given = request_.options.target;
  const Index position = parse_index(given.value_or("")).value_or(0);
  const bool is_position = position >= 1 && position <= table_.cols();
  for (const std::string& name :
       {given.value_or(""), is_position ? table_.fields[position - 1].name : "",
        request_.layout ? request_.layout->target : "", earlier_name}) {
    if (const auto named = find_named(names, name)) return *named;
  }
  auto [shared, added] = sheet_columns(sheet, table_);
  if (added.empty() && shared.empty()) fail("it has no column of labels");
  const auto usual = std::ranges::find(added, "label", [&](Index j) { return names[j]; });
  if (usual != added.end() && !filled_rows(sheet, *usual).empty()) return *usual;
  // The target is written last; if the columns were moved, it is likely the table's last.
  const bool may_share = !shared.empty() && !given;
  if (may_share) {
    const SharedColumn last_in_table = std::ranges::max(shared, {}, &SharedColumn::in_table);
    if (added.empty() && last_in_table.in_sheet == shared.back().in_sheet)
      return last_in_table.in_sheet;
    for (const SharedColumn column : {shared.back(), last_in_table}) {
      if (takes_answers(sheet, table_, shared, column)) return column.in_sheet;
    }
  }
  if (added.empty()) return shared.back().in_sheet;
  if (usual != added.end()) return *usual;
  const auto for_notes = [&](Index j) { return is_for_notes(names[j]); };
  if (may_share && std::ranges::all_of(added, for_notes)) return shared.back().in_sheet;
  if (!std::ranges::all_of(added, for_notes)) std::erase_if(added, for_notes);
  if (added.size() > 1 && !sheet.header.empty() && row_number_column(sheet)) {
    warn(summary, {.column_name = names[added.back()]},
         phrase("of several columns, this one is taken for the labels"),
         {phrase("name the right one with {}", option("target"))});
  }
  return added.back();
}

// A label is not to replace another on a copy while some copy has none.
Index SheetReader::choose_copy(const std::vector<Index>& copies, Index stated,
                               std::optional<Index> target) {
  const auto [entry, is_new] = chosen_.try_emplace({copies[0], stated}, copies[0]);
  if (!is_new && stated >= 0) return entry->second;
  return entry->second = std::ranges::min(copies, {}, [&](Index row) {
           return taken_.contains(row) || (target && !is_missing(table_.text->cell(row, *target)));
         });
}

std::vector<Index> SheetReader::find_rows(const Table& sheet, Index answers,
                                          const std::vector<Index>& rows, Summary& summary) {
  std::vector<SharedColumn> shared = sheet_columns(sheet, table_).shared;
  std::optional<Index> target;
  if (const auto own = std::ranges::find(shared, answers, &SharedColumn::in_sheet);
      own != shared.end()) {
    target = own->in_table;
    shared.erase(own);
  } else if (table_.origin != Origin::array && table_.header.empty() &&
             std::ssize(shared) + 1 == table_.cols()) {
    target = table_.cols() - 1;
  }
  const std::vector<Index> stated = stated_rows(sheet, rows, table_.rows(), !shared.empty());
  const RowMatches matches = match_rows(sheet, rows, stated, table_, shared);
  if (!matches.rewritten.empty()) {
    std::vector<std::string> names;
    for (const SharedColumn& column : matches.rewritten)
      names.push_back(sheet.fields[column.in_sheet].name);
    warn(summary, {},
         phrase("the data has other cells under {}, so rows are matched without them",
                shown_list(names)));
    if (names.size() == shared.size() && !is_sheet(sheet, table_.rows())) return stated;
  }
  std::vector<Index> found(rows.size(), -1);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (matches.rows[k].size() == 1) taken_.insert(found[k] = matches.rows[k][0]);
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (matches.rows[k].size() < 2) continue;
    if (!are_copies(table_, matches.rows[k], target)) {
      fail({.place = sheet.place(rows[k]),
            .cause = phrase("{} of the data have these cells, and differ in others",
                            counted(std::ssize(matches.rows[k]), "row")),
            .advice = {phrase("give the data in the order that the labels were made for")}});
    }
    taken_.insert(found[k] = choose_copy(matches.rows[k], stated[k], target));
  }
  settle_unmatched(sheet, rows, stated, matches, found, summary);
  return found;
}

TargetCells SheetReader::read(const Table& sheet, const std::string& earlier_name,
                              Summary& summary) {
  const Index answers = answer_column(sheet, earlier_name, summary);
  TargetCells given = column_targets(sheet, answers, request_);
  if (row_number_column(sheet)) given.markers.emplace();  // Each row was blank at first.
  warn_of_markers(given, request_.options, summary);
  std::vector<Index> rows = all_indices(sheet.rows());
  std::erase_if(rows, [&](Index i) { return given.cells[i].empty(); });
  const std::vector<Index> found = find_rows(sheet, answers, rows, summary);
  TargetCells target{std::vector<std::string>(table_.rows()), given.name};
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (found[k] < 0) continue;
    std::string& label = target.cells[found[k]];
    const std::string& answer = given.cells[rows[k]];
    if (!label.empty() && spelling_key(label) != spelling_key(answer)) {
      fail_at(sheet.place(rows[k]), "row {} is labelled both {} and {}", found[k] + 1, shown(label),
              shown(answer));
    }
    label = answer;
  }
  return target;
}

bool is_sheet(const Table& labels, Index n_rows) {
  return row_number_column(labels) || labels.rows() != n_rows;
}

void refuse_to_erase_answers(const std::filesystem::path& path, const Sheet& sheet) {
  std::error_code missing;
  if (is_stream(path) || !exists(path, missing) || file_size(path, missing) == 0) return;
  const auto refuse_as = [&](const Phrase& cause) {
    fail({.code = MessageCode::bad_option,
          .place = Place{.file = path.string()},
          .cause = cause,
          .advice = {phrase("name another output"), phrase("remove the file first")}});
  };
  LabelFile earlier;
  try {
    earlier = read_label_file(path.string(), {.encoding = sheet.table.dialect.encoding});
  } catch (const Error&) {
    refuse_as(phrase("it cannot be read, so it may hold answers, which would be lost"));
  }
  const Table* old = std::get_if<Table>(&earlier);
  if (old == nullptr) return;
  const auto [shared, added] = sheet_columns(*old, sheet.table);
  // In a sheet of other data, any column but the last may be a feature.
  const bool is_of_this_data = !shared.empty() || sheet.table.origin == Origin::array;
  for (Index j = 0; j < old->cols(); ++j) {
    const std::string& name = old->fields[j].name;
    const bool is_typed_in =
        row_number_column(*old) && !is_own_column(name) &&
        (j + 1 == old->cols() || (is_of_this_data && std::ranges::count(added, j) > 0));
    if ((is_typed_in || folded(name) == folded(sheet.target_name)) && !filled_rows(*old, j).empty())
      refuse_as(phrase("it holds answers under {}, which would be lost", shown(name)));
  }
}

}  // namespace ulmus

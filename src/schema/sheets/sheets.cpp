#include "schema/sheets/sheets.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/asked.hpp"
#include "schema/sheets/annotators.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/sheet_columns.hpp"

namespace ulmus {
namespace {

bool are_copies(const Table& table, std::span<const Index> rows, std::optional<Index> target) {
  for (const Index j : possible_targets(table)) {
    if (j == target) continue;
    const auto differs = [&](Index row) {
      return table.text->cell(row, j) != table.text->cell(rows[0], j);
    };
    if (std::ranges::any_of(rows, differs)) return false;
  }
  return true;
}

// A spreadsheet may have rounded a quantity.
bool is_same_label(const std::string& a, const std::string& b) {
  const double first = parse_double(a).value_or(0);
  const bool is_rounded = first != std::floor(first) && a.size() > 10 &&
                          std::abs(parse_double(b).value_or(0) / first - 1) < 1e-8;
  return is_rounded || spelling_key(a) == spelling_key(b);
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
    return found[k] < 0 ? matches.was_edited[k] : found[k] == stated[k];
  });
  if (is_in_order) {
    found = stated;
    warn(summary, first,
         phrase("some of the data's cells differ from these; {} went by the row number and the "
                "other cells",
                count));
  } else if (2 * n_unmatched > std::ssize(rows)) {
    fail_at(first, phrase("no row of the data has these cells, nor those of {} in all", count),
            {phrase("give the data that it was made from"),
             phrase("remove the columns that it repeats, to go by row numbers alone")});
  } else {
    warn(summary, first, phrase("no row of the data has these cells; {} went unused", count));
  }
}

// The error has the number that the sheet shows for its row `i`, or else that of the table's `row`.
void require_one_label(const Table& sheet, Index i, Index row, const std::string& earlier,
                       const std::string& answer) {
  if (earlier.empty() || spelling_key(earlier) == spelling_key(answer)) return;
  const std::optional<Index> numbers = row_number_column(sheet);
  fail_at(sheet.place(i), "row {} is labelled both {} and {}",
          numbers ? printable(sheet.text->cell(i, *numbers)) : std::to_string(row + 1),
          shown(earlier), shown(answer));
}

void cast_vote(const Table& sheet, Index i, Index row, Vote vote, Polls& polls) {
  if (const Vote* earlier = vote_of(vote.annotator, polls[row]))
    return require_one_label(sheet, i, row, earlier->label, vote.label);
  polls[row].votes.push_back(std::move(vote));
}

// A review's answers are nobody's votes.
std::vector<std::string> voters(const Table& sheet) {
  return is_review(sheet) ? std::vector<std::string>() : read_annotators(sheet);
}

// For each of the sheet's rows: whose answer it is, if anybody's, and how it was asked for.
std::vector<Vote> row_votes(const Table& sheet, const TargetCells& given) {
  const std::vector<std::string> people = voters(sheet);
  return transformed(all_indices(sheet.rows()), [&](Index i) {
    return Vote{people.empty() ? "" : people[i], given.cells[i],
                given.provenance.empty() ? Provenance() : given.provenance[i]};
  });
}

}  // namespace

// A label is not to replace another on a copy while some copy has none.
Index SheetReader::choose_copy(std::span<const Index> copies, Index stated,
                               std::optional<Index> target) {
  const auto [entry, is_new] = chosen_.try_emplace({copies[0], stated}, copies[0]);
  if (!is_new && stated >= 0) return entry->second;
  const auto is_labeled = [&](Index row) {
    return taken_.contains(row) || (target && !is_missing(table_.text->cell(row, *target)));
  };
  // Copies are used in order, so the search goes on from the last one.
  Index& last = last_copy_[copies[0]];
  const auto free =
      std::find_if_not(std::ranges::lower_bound(copies, last), copies.end(), is_labeled);
  last = free == copies.end() ? copies.back() : *free;
  return entry->second = free == copies.end() ? copies[0] : *free;
}

std::vector<Index> SheetReader::find_rows(const Table& sheet, Index answers,
                                          const std::vector<Index>& rows, Summary& summary) {
  std::vector<SharedColumn> shared = sheet_columns(sheet, table_).shared;
  std::optional<Index> target;
  if (const auto answered = std::ranges::find(shared, answers, &SharedColumn::in_sheet);
      answered != shared.end()) {
    target = answered->in_table;
    shared.erase(answered);
  } else if (table_.origin != Origin::array && table_.header.empty() &&
             std::ssize(shared) + 1 == table_.cols()) {
    target = table_.cols() - 1;
  }
  std::vector<Index> stated = stated_rows(sheet, rows, table_, !shared.empty());
  const RowMatches matches = match_rows(sheet, rows, stated, table_, shared);
  if (!matches.rewritten.empty()) {
    const std::vector<std::string> names = transformed(
        matches.rewritten, [&](SharedColumn column) { return sheet.fields[column.in_sheet].name; });
    warn(summary, {},
         phrase("the data has other cells under {}, so rows are matched without them",
                shown_list(names)));
  }
  std::vector<Index> found(rows.size(), -1);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (matches.rows[k].size() == 1) taken_.insert(found[k] = matches.rows[k][0]);
  }
  std::set<const Index*> checked;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (matches.rows[k].size() < 2) continue;
    if (checked.insert(matches.rows[k].data()).second &&
        !are_copies(table_, matches.rows[k], target)) {
      fail_at(sheet.place(rows[k]),
              phrase("{} of the data have these cells, and differ in others",
                     counted(std::ssize(matches.rows[k]), "row")),
              {phrase("give the data in the order that the labels were made for")});
    }
    taken_.insert(found[k] = choose_copy(matches.rows[k], stated[k], target));
  }
  settle_unmatched(sheet, rows, stated, matches, found, summary);
  return found;
}

TargetCells SheetReader::read(const Table& sheet, const std::string& earlier_name,
                              Summary& summary) {
  require_task(sheet, request_.options.task);
  const Index answers = answer_column(sheet, table_, request_, earlier_name, summary);
  TargetCells given = column_targets(sheet, answers, request_);
  if (row_number_column(sheet)) given.markers.emplace();  // Each row was blank at first.
  warn_of_doubts(given, request_.options, summary);
  // A spreadsheet's spelling of a class is not to count as a vote for another.
  const bool is_vote = !voters(sheet).empty() && request_.options.task == Task::classify;
  restore_spellings(written_labels(sheet),
                    is_vote ? request_.known_classes() : std::span<const std::string>(),
                    given.cells, summary);
  given.provenance = read_asked(sheet);
  const std::vector<Index> rows = answered_rows(given);
  TargetCells placed =
      placed_answers(sheet, given, rows, find_rows(sheet, answers, rows, summary), table_.rows());
  if (table_.sampling) placed.positions = table_.sampling->positions;
  return placed;
}

std::vector<Index> answered_rows(const TargetCells& given) {
  const std::vector<Provenance>& asked = given.provenance;
  return indices_where(std::ssize(given.cells), [&](Index i) {
    return !given.cells[i].empty() || (!asked.empty() && !asked[i].ruled_out.empty());
  });
}

TargetCells placed_answers(const Table& sheet, const TargetCells& given,
                           std::span<const Index> rows, std::span<const Index> found,
                           Index n_rows) {
  // Only a review's labels are to be checked.
  const std::vector<std::string> written =
      is_review(sheet) ? written_labels(sheet) : std::vector<std::string>();
  const std::vector<Vote> votes = row_votes(sheet, given);
  const std::vector<std::string> shown_votes = read_votes_texts(sheet);
  const std::vector<Provenance>& asked = given.provenance;
  const bool repeats_labels = is_named_download(sheet);
  TargetCells target{
      .cells = std::vector<std::string>(n_rows), .name = given.name, .unit = given.unit};
  if (!asked.empty()) target.provenance.resize(n_rows);
  if (!written.empty()) target.reviewed.resize(n_rows);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Index i = rows[k];
    const Index row = found[k];
    if (row < 0) continue;
    std::string& label = target.cells[row];
    const std::string& answer = given.cells[i];
    if (!label.empty() && answer.empty()) continue;
    if (!answer.empty() && !votes[i].annotator.empty()) {
      cast_vote(sheet, i, row, votes[i], target.polls);
      continue;
    }
    if (!answer.empty() && repeats_labels) {
      target.repeated[row] = votes[i];
      continue;
    }
    require_one_label(sheet, i, row, label, answer);
    label = answer;
    if (!shown_votes.empty()) target.reviewed_votes[row] = shown_votes[i];
    if (!asked.empty()) target.provenance[row] = asked[i];
    if (written.empty()) continue;
    target.reviewed[row] = written[i];
    if (is_same_label(written[i], answer)) label = written[i];
  }
  return target;
}

bool is_sheet(const Table& labels, Index n_rows) {
  return row_number_column(labels) || labels.rows() != n_rows;
}

OutputColumn task_column(Task task, Index n_rows) {
  const std::string name(task == Task::classify ? "" : name_of(task));
  return {"ulmus_task", std::vector(n_rows, name)};
}

void require_task(const Table& sheet, Task task) {
  const std::optional<Index> column = find_named(sheet.names(), "ulmus_task");
  for (Index row = 0; column && row < sheet.rows(); ++row) {
    const std::optional<Task> stated = named<Task>(spelling_key(sheet.text->cell(row, *column)));
    if (!stated || stated == task) continue;
    fail(phrase("its answers are {}", stated == Task::regress ? "values" : "tags"),
         {phrase("use {}", option("task", std::string(name_of(*stated)))),
          phrase("to read them otherwise, delete its column ulmus_task")});
  }
}

bool is_review(const Table& sheet) { return find_named(sheet.names(), "ulmus_doubt").has_value(); }

}  // namespace ulmus

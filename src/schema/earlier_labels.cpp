#include "schema/earlier_labels.hpp"

#include <algorithm>
#include <map>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "io/cells.hpp"
#include "schema/sheets/label_files.hpp"
#include "schema/sheets/sheet_columns.hpp"
#include "schema/sheets/sheets.hpp"
#include "schema/sheets/voting.hpp"

namespace ulmus {
namespace {

bool repeats_rows(const AlignedTable& file) {
  return row_number_column(file.table) || file.table.field_named("ulmus_annotator");
}

// A row's number, and its cells in any spelling of their numbers.
std::string row_identity(const AlignedTable& file, Index row, std::optional<Index> numbers) {
  const char decimal = file.table.dialect.decimal;
  std::string key =
      numbers ? canonical(file.table.text->cell(row, *numbers), decimal) : std::to_string(row + 1);
  for (Index j = 0; j < std::ssize(file.fields); ++j) {
    std::string cell(file.cell(row, j));
    std::ranges::replace(cell, ',', '.');
    key += '\0' + canonical(cell, '.');
  }
  return key;
}

// Fills `distinct`, and returns the position there of each file's rows.
std::vector<std::vector<Index>> list_rows(const std::vector<AlignedTable>& files,
                                          std::vector<EarlierRow>& distinct) {
  const bool has_sheets = std::ranges::any_of(files, repeats_rows);
  std::map<std::string, Index> seen;
  std::vector<std::vector<Index>> positions(files.size());
  for (Index k = 0; k < std::ssize(files); ++k) {
    const std::optional<Index> numbers = row_number_column(files[k].table);
    const bool is_sheet = repeats_rows(files[k]);
    for (Index row = 0; row < files[k].table.rows(); ++row) {
      const Index next = std::ssize(distinct);
      Index position = next;
      if (has_sheets) {
        const Index first = seen.emplace(row_identity(files[k], row, numbers), next).first->second;
        if (first < next && (is_sheet || repeats_rows(files[distinct[first].file])))
          position = first;
      }
      if (position == next) distinct.push_back({k, row});
      positions[k].push_back(position);
    }
  }
  return positions;
}

}  // namespace

EarlierLabels merge_earlier_labels(const std::vector<AlignedTable>& files,
                                   const std::vector<TargetCells>& targets, Task task,
                                   Summary& summary) {
  EarlierLabels earlier;
  const std::vector<std::vector<Index>> positions = list_rows(files, earlier.rows);
  const Index n_rows = std::ssize(earlier.rows);
  TargetCells& labels = earlier.target;
  labels.cells.resize(n_rows);
  labels.provenance.resize(n_rows);
  const auto fill_gaps_from = [&](Index k) {
    for (const Index row : answered_rows(targets[k])) {
      const Index position = positions[k][row];
      if (!labels.cells[position].empty() || labels.polls.contains(position)) continue;
      labels.cells[position] = targets[k].cells[row];
      labels.provenance[position] = targets[k].provenance[row];
    }
  };
  std::vector<Index> sheets;
  for (Index k = 0; k < std::ssize(files); ++k) {
    in_file(files[k].name, [&] { join_units(targets[k], labels); });
    if (labels.name.empty()) labels.name = targets[k].name;
    repeats_rows(files[k]) ? sheets.push_back(k) : fill_gaps_from(k);
  }

  // The warnings of answers that replace others would have the numbers of no file's rows.
  Summary unreported;
  MergedAnswers answers(task);
  const auto add_sheet = [&](Index nth) {
    const Index k = sheets[nth];
    const std::vector<Index> rows = answered_rows(targets[k]);
    in_file(files[k].name, [&] {
      answers.add(
          placed_answers(files[k].table, targets[k], rows, take(positions[k], rows), n_rows),
          unreported);
    });
  };
  answers.merge(transformed(sheets, [&](Index k) { return &files[k].table; }), add_sheet, summary);
  if (!sheets.empty()) lay_over(answers.labels(), labels, unreported);
  // A review may come without the files whose labels it shows.
  for (const Index k : sheets) {
    if (is_review(files[k].table)) fill_gaps_from(k);
  }
  leave_ties_open(task, Polled::earlier_rows, labels, summary);
  for (Provenance& row : labels.provenance) row.is_earlier = true;
  return earlier;
}

}  // namespace ulmus

// Sheets: files of answers for a table's rows, such as `suggest` writes.
#pragma once

#include <map>
#include <set>
#include <string>

#include "io/format.hpp"
#include "schema/labels/labels.hpp"

namespace ulmus {

// Reads the sheets for one table, in turn.
class SheetReader {
 public:
  // Both must outlive the reader.
  SheetReader(const Table& table, const ReadRequest& request) : table_(table), request_(request) {}

  // A cell for each of the table's rows, or a vote if the sheet says whose answer it is.
  // `earlier_name` is that of the labels before these.
  TargetCells read(const Table& sheet, const std::string& earlier_name, Summary& summary);

  // The table's row for each of the sheet's `rows`, or -1. `answers` is its column of labels.
  std::vector<Index> find_rows(const Table& sheet, Index answers, const std::vector<Index>& rows,
                               Summary& summary);

 private:
  Index choose_copy(std::span<const Index> copies, Index stated, std::optional<Index> target);

  const Table& table_;
  const ReadRequest& request_;
  // Among rows that are copies, the one that was chosen for the first of them and a stated row.
  std::map<std::pair<Index, Index>, Index> chosen_;
  std::map<Index, Index> last_copy_;
  std::set<Index> taken_;
};

// The rows for which a sheet's column gives a label, or rules out a class.
std::vector<Index> answered_rows(const TargetCells& given);

// What is `given` in the sheet's `rows`, moved to those that were `found` for them among `n_rows`.
TargetCells placed_answers(const Table& sheet, const TargetCells& given,
                           std::span<const Index> rows, std::span<const Index> found, Index n_rows);

// Whether its rows are numbered, or else too few or too many to be the table's in turn.
bool is_sheet(const Table& labels, Index n_rows);

// The column ulmus_task. Classes have no need of it, as they are the default.
OutputColumn task_column(Task task, Index n_rows);
// Throws if that column names another task, whose answers would be misread.
void require_task(const Table& sheet, Task task);

bool is_review(const Table& sheet);

}  // namespace ulmus

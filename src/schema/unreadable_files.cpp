#include "schema/unreadable_files.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

constexpr Index max_named_files = 10;

bool is_only_column(const Dataset& data) {
  return std::ranges::count_if(data.features.columns, is_used) == 1;
}

Phrase joined(Phrase start, const Phrase& end) {
  start.insert(start.end(), end.begin(), end.end());
  return start;
}

}  // namespace

void drop_unreadable(const std::map<Index, Message>& faults, Index j, Dataset& data) {
  if (faults.empty()) return;
  const Column& column = data.features.columns[j];
  const std::vector<std::string>& paths = column.content->cells;
  const char* noun = column.reads_documents ? "document" : "image";
  if (std::ssize(faults) == column.content->first_name() && !data.table.continues) {
    fail(joined(phrase("no {} can be read; the first, {}: ", noun, printable(paths[0])),
                faults.at(0).cause),
         faults.at(0).advice);
  }
  const bool drops_rows = !column.reads_documents || is_only_column(data);
  const Phrase outcome =
      phrase(", so it {}", drops_rows && data.table.origin != Origin::frame ? "is not labelled"
                                                                            : "counts as missing");
  Index n_named = 0;
  for (const auto& [cell, fault] : faults) {
    if (++n_named > max_named_files) break;
    warn(data.summary, {.file = printable(paths[cell])}, joined(fault.cause, outcome),
         fault.advice);
  }
  if (const Index more = std::ssize(faults) - max_named_files; more > 0)
    warn(data.summary, {}, phrase("{} more cannot be read either", counted(more, noun)));
  auto& values = std::get<Matrix<double>>(data.features.values);
  for (Index row = 0; row < values.rows(); ++row) {
    if (std::isnan(values(row, j)) || !faults.contains(std::lround(values(row, j)))) continue;
    values(row, j) = not_a_number;
    if (!drops_rows) continue;
    if (!data.target.cells.empty()) data.target.cells[row].clear();
    data.table.unreadable_rows.insert(row);
  }
}

void do_without(const Message& lack, bool is_wanted, Index j, Dataset& data) {
  if (is_wanted || is_only_column(data)) fail(lack);
  std::vector<Column>& columns = data.features.columns;
  warn(data.summary, column_place(columns, j), joined(phrase("it is left out, as "), lack.cause),
       lack.advice);
  columns[j] = {columns[j].name, ColumnKind::ignored};
}

}  // namespace ulmus

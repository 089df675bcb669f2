#include "schema/grouping.hpp"

#include <algorithm>
#include <cmath>

#include "core/content.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

Index choice_named(const Table& table, const std::vector<ColumnChoice>& choices,
                   const std::string& name, const char* flag) {
  const auto found =
      std::ranges::find(choices, find_column(table.names(), name, flag), &ColumnChoice::field);
  refuse(found == choices.end(), "{} names {}, which is the target or a column of results",
         option(flag), shown(name));
  return found - choices.begin();
}

// Calls set(a row's provenance, its cell of the column).
template <class Set>
void set_from_column(Index column, const char* flag, Dataset& data, Set set) {
  std::vector<Provenance>& rows = data.target.provenance;
  rows.resize(data.table.rows());
  match(
      data.features.values,
      [&]<class T>(const Matrix<T>& values) {
        for (Index row = 0; row < values.rows(); ++row) set(rows[row], values(row, column));
      },
      [&](const SparseMatrix& /*values*/) {
        fail("{} does not work on sparse data", option(flag));
      });
}

}  // namespace

void choose_grouping(const Table& table, const ReadOptions& options,
                     std::vector<ColumnChoice>& choices) {
  if (options.order) {
    ColumnChoice& choice = choices[choice_named(table, choices, *options.order, "order")];
    if (choice.kind == ColumnKind::ignored) choice.kind.reset();
  }
  if (options.group && !std::holds_alternative<SparseMatrix>(table.numbers))
    choices[choice_named(table, choices, *options.group, "group")].kind = ColumnKind::category;
}

void read_grouping(const ReadOptions& options, const std::vector<ColumnChoice>& usual,
                   std::vector<ColumnChoice>& choices, Dataset& data) {
  std::vector<Column>& columns = data.features.columns;
  const auto leave_out = [&](Index j) {
    columns[j] = {columns[j].name, ColumnKind::ignored};
    choices[j].kind = ColumnKind::ignored;
  };
  if (options.order) {
    const Index j = choice_named(data.table, choices, *options.order, "order");
    if (columns[j].kind == ColumnKind::category || has_content(columns[j]))
      fail_at(column_place(columns, j), "{} needs numbers or dates", option("order"));
    set_from_column(j, "order", data, [](Provenance& row, double cell) { row.time = cell; });
    if (usual[j].kind == ColumnKind::ignored) leave_out(j);
  }
  if (options.group) {
    const Index j = choice_named(data.table, choices, *options.group, "group");
    set_from_column(j, "group", data, [](Provenance& row, double cell) {
      row.entity = std::isnan(cell) ? -1 : std::lround(cell);
    });
    leave_out(j);
  }
}

}  // namespace ulmus

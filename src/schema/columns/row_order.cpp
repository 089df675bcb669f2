#include "schema/columns/row_order.hpp"

#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

template <class T>
ColumnOrder order_in(MatrixView<const T> values, Index j) {
  ColumnOrder order;
  double first = 0;
  double last = 0;
  for (Index i = 0; i < values.rows() && std::min(order.n_rises, order.n_falls) == 0; ++i) {
    const double value = values(i, j);
    if (std::isnan(value)) continue;
    if (order.n_filled++ == 0) first = last = value;
    order.n_rises += value > last ? 1 : 0;
    order.n_falls += value < last ? 1 : 0;
    last = value;
  }
  order.span = std::abs(last - first);
  return order;
}

// Whether the classes lie in blocks: down the labelled rows, the class changes a fifth as often as
// it would by chance, beyond the changes that blocks need.
bool lie_in_blocks(const Targets& targets) {
  const std::vector<Index> rows = labeled_rows(targets);
  const std::vector<std::int32_t> classes = take(targets.classes().indices, rows);
  Index n_changes = 0;
  for (std::size_t i = 1; i < classes.size(); ++i)
    n_changes += classes[i] != classes[i - 1] ? 1 : 0;
  double by_chance = 0;
  for (const Index size : stratum_sizes(targets))
    by_chance += static_cast<double>(size) * (1 - ratio(size, std::ssize(rows)));
  const auto needed = static_cast<double>(targets.n_outputs() - 1);
  return static_cast<double>(n_changes) - needed <= (by_chance - needed) / 5;
}

}  // namespace

ColumnOrder order_of(const Samples::Values& values, Index column) {
  return match(
      values, [&]<class T>(MatrixView<const T> dense) { return order_in(dense, column); },
      []<class T>(SparseView<T> /*sparse*/) { return ColumnOrder(); });
}

void leave_out_sorted_dates(const Samples& samples, std::vector<Column>& columns,
                            Summary& summary) {
  for (Index j = 0; j < samples.cols(); ++j) {
    if (columns[j].kind != ColumnKind::date || !order_of(samples.values(), j).is_sorted() ||
        std::ranges::count_if(columns, is_used) == 1) {
      continue;
    }
    note(summary, "Left out {}: its dates may only mirror how the rows are sorted.",
         place_text(column_place(columns, j)));
    columns[j] = {columns[j].name, ColumnKind::ignored};
  }
}

Samples without_leaking_dates(const Samples& samples, const Targets& targets, Summary& summary) {
  std::vector<Column> columns = samples.columns();
  const bool is_sorted = match(
      targets.kind, [&](const ClassTargets& /*classes*/) { return lie_in_blocks(targets); },
      [](const ValueTargets& quantities) {
        return order_in(quantities.values.view(), 0).is_sorted();
      },
      [](const TagTargets& /*tags*/) { return false; });
  if (is_sorted) leave_out_sorted_dates(samples, columns, summary);
  return {samples.values(), std::move(columns)};
}

}  // namespace ulmus

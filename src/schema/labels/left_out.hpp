// Leaves out the columns that a fit must not see.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/content.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {

// The samples less each column j for which `misleads`(values, j), with a note of the `reason`. The
// last column in use stays, and so do all of sparse rows.
template <class Test>
Samples without_columns(const Samples& samples, Test misleads, std::string_view reason,
                        Summary& summary) {
  std::vector<Column> columns = samples.columns();
  Index n_used = std::ranges::count_if(columns, is_used);
  const auto check = [&]<class T>(MatrixView<const T> values) {
    for (Index j = 0; j < values.cols() && n_used > 1; ++j) {
      if (!is_used(columns[j]) || !misleads(values, j)) continue;
      note(summary, "Left out {}: {}.", place_text(column_place(columns, j)), reason);
      columns[j] = {columns[j].name, ColumnKind::ignored};
      --n_used;
    }
  };
  match(samples.values(), check, []<class T>(SparseView<T> /*values*/) {});
  return {samples.values(), std::move(columns)};
}

}  // namespace ulmus

// Columns that follow the order of the rows. In a file that is sorted by its target they would give
// the target away, and tell nothing about a new row.
#pragma once

#include <vector>

#include "core/targets.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

// How a column runs down the rows, its gaps aside, as far as it keeps to one direction.
struct ColumnOrder {
  Index n_filled = 0;
  Index n_rises = 0;
  Index n_falls = 0;
  double span = 0;  // The distance from the first value to the last.

  bool is_sorted() const { return n_filled >= 10 && std::min(n_rises, n_falls) == 0 && span > 0; }
};

ColumnOrder order_of(const Samples::Values& values, Index column);

// Marks as ignored the dates that follow the order of the rows, with a note on each.
void leave_out_sorted_dates(const Samples& samples, std::vector<Column>& columns, Summary& summary);

// The samples, less those dates if the labels follow that order too.
Samples without_leaking_dates(const Samples& samples, const Targets& targets, Summary& summary);

}  // namespace ulmus

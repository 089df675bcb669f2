// A spreadsheet's row of totals. Read as data, it is an outlier that ruins every column's scale.
#pragma once

#include "io/table.hpp"

namespace ulmus {

// Takes a row of sums near the end, and any after it, off a file's rows, with a warning. A frame
// cannot lose a row, and gets the warning alone. So does a row whose words recur above it.
void leave_out_totals(Table& table, Summary& summary);

}  // namespace ulmus

// A spreadsheet's row of totals. Read as data, it is an outlier that ruins every column's scale.
#pragma once

#include "schema/columns/features.hpp"

namespace ulmus {

// Warns if the last row holds the sums of the others.
void warn_of_totals(const Table& table, const Features& features, Summary& summary);

}  // namespace ulmus

// Telling a table's own columns from those that Ulmus or a labelling tool added.
#pragma once

#include <set>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

// The columns in which a labelling tool's export records who labelled what, and when. They are
// neither features nor labels. Empty unless the table is Label Studio's or doccano's.
std::set<Index> bookkeeping_fields(const Table& table);

// The columns that Ulmus did not write. Throws if there is none.
std::vector<Index> input_fields(const Table& table);

// Those among them that are no tool's records either. Throws if there is none.
std::vector<Index> possible_targets(const Table& table);

}  // namespace ulmus

#pragma once

#include <set>

#include "io/table.hpp"

namespace ulmus {

// The columns in which a labelling tool's export records who labelled what, and when. They are
// neither features nor labels. Empty unless the table is Label Studio's or doccano's.
std::set<Index> bookkeeping_fields(const Table& table);

}  // namespace ulmus

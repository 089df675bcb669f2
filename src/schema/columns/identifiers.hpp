// Columns that name rows instead of describing them. As features they would add thousands of
// categories, or leak the order of a file that is sorted by class.
#pragma once

#include <vector>

#include "ulmus/message.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// Such as id, customer_id or CustomerId.
bool is_id_name(const std::string& name);

// Marks such columns as ignored, with a note on each.
void leave_out_identifiers(MatrixView<const double> values, std::vector<Column>& columns,
                           Summary& summary);

}  // namespace ulmus

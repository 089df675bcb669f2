#pragma once

#include "io/delimited/records.hpp"
#include "io/format.hpp"

namespace ulmus {

// Finds the title, the header and the rows as in delimited text.
Table worksheet_table(const CellRows& rows, const ReadRequest& request);

}  // namespace ulmus

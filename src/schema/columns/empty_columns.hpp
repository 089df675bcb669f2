// Columns that hold nothing. They teach a model nothing, so it should not ask new rows for them.
#pragma once

#include <vector>

#include "ulmus/message.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// Whether each column has any cell that is not missing.
std::vector<bool> filled_columns(const Samples& samples);

// Marks the others as ignored, with a note.
void leave_out_empty_columns(const std::vector<bool>& is_filled, std::vector<Column>& columns,
                             Summary& summary);

}  // namespace ulmus

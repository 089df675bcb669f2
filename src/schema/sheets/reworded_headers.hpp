// People reword a sheet's headers, those of Ulmus's own columns among them.
#pragma once

#include <string>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

// Gives those columns their names back. They are known in any case and spacing, as "Ulmus Row".
// Two decide how an answer counts, and are also known under any header but the `data_names`:
// ulmus_asked by its cells, and ulmus_annotator as one name in each row, right before that.
void restore_headers(Table& sheet, const std::vector<std::string>& data_names);

}  // namespace ulmus

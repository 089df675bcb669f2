// The largest effects on each row, in words.
#pragma once

#include <string>
#include <vector>

#include "features/fitted_cells.hpp"
#include "ulmus/explain.hpp"

namespace ulmus {

// Whether the model has what explain() needs.
bool can_explain(const Model& model);

// Its name, or "column 3".
std::string column_title(const std::vector<Column>& columns, Index column);

// A cell of FittedCells that is no text or image, as a person would write it. Empty for a gap.
std::string value_text(const Column& column, double cell);

}  // namespace ulmus

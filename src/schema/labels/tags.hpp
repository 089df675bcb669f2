// A target's cells as tags.
#pragma once

#include "schema/labels/target_cells.hpp"

namespace ulmus {

// Throws if the cell has tags beside "none".
std::vector<std::string> tags_in(const std::string& cell);

// Throws unless a cell with this name alone would be read as one tag.
void check_tag_name(const std::string& name);

// The labels of Task::multilabel. Tags are spelt and declared as classes are.
Labels tag_labels(const TargetCells& target, const ReadRequest& request, Summary& summary);

// A matrix of rows x tags as one cell for each row. The tags are named by their positions from 0,
// and a row of -1 or NaN has no label.
TargetCells indicator_targets(const LabelList& matrix);

// Whether some cell of the column holds several tags.
bool holds_tags(const TargetCells& column);

}  // namespace ulmus

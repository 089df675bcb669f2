// Columns that give the target away. A model would lean on them, and then fail on new rows.
#pragma once

#include "core/targets.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

// Warns of each column that copies the target.
void warn_of_leaks(const Samples& samples, const Targets& targets, Summary& summary);

// The samples, less the columns that are filled on the labelled rows alone, with a note on each.
Samples without_labeled_only_columns(const Samples& samples, const Targets& targets,
                                     Summary& summary);

}  // namespace ulmus

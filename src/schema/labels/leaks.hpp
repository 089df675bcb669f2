// Columns that give the target away. A model would lean on them, and then fail on new rows.
#pragma once

#include "core/targets.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

// Warns of each column that copies the target, or is filled on the labelled rows alone.
void warn_of_leaks(const Samples& samples, const Targets& targets, Summary& summary);

}  // namespace ulmus

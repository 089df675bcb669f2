// Which rows to label next.
#pragma once

#include <vector>

#include "auto/workspace.hpp"

namespace ulmus {

// Nobody could label these.
std::vector<Index> rows_without_image(const Samples& samples);

// The classes that suggestions go by. Values give no confidence to weigh rows by, so a regression's
// labelled rows become one class, and only count as covered.
Targets classes_to_cover(const Targets& targets);

// At most `count` unlabelled rows, the most useful first: the centres of a k-means that weighs each
// node by 1 - its confidence, and takes the labelled nodes for centres that cannot move.
std::vector<Index> informative_rows(const Job& job, const Workspace& workspace,
                                    const Targets& classes, Index count);

}  // namespace ulmus

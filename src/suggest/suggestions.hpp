// Which rows to label next, as one batch.
#pragma once

#include <vector>

#include "features/nodes.hpp"
#include "fit/fit_model.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

// The rows that nobody could label: their image, or the text that is all they have, is missing or
// unreadable.
std::vector<Index> rows_without_content(const Samples& samples);

// At most `count` of the unlabelled rows `among`, which must rise. Informative ones come most
// useful first: the centres of a k-means that weighs each node by its doubt, and takes the
// labelled nodes for centres that cannot move. It leaves the summary empty.
Suggestions suggest_rows(const Job& job, const FitInputs& inputs, Index count, Selection selection,
                         const std::vector<Index>& among);

// Some of the shared rows, and then such rows among the person's own.
Suggestions suggest_assigned_rows(const Job& job, const FitInputs& inputs, Index count,
                                  Selection selection, const Assignment& assignment);

// The classes that suggestions go by. The labelled rows of tags and values become one class, and so
// only count as covered.
Targets classes_to_cover(const Targets& targets);

// For each node, the first of its rows `among` these, or -1.
std::vector<Index> first_rows_among(const Nodes& nodes, const std::vector<Index>& among);

}  // namespace ulmus

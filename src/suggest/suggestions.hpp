// Which rows to label next, as one batch.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/nodes.hpp"
#include "fit/fit_model.hpp"
#include "trust/target_kind.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

// The rows that nobody could label: their image, or the text that is all they have, is missing or
// unreadable.
std::vector<Index> rows_without_content(const Samples& samples);

// At most `count` of the unlabelled rows `among`, which must rise. Informative ones come most
// useful first. For classes they are the centres of a k-means that weighs each node by 1 - its
// confidence, and takes the labelled nodes for centres that cannot move; design.hpp has the others.
// It leaves the summary empty.
Suggestions suggest_rows(const Job& job, const FitInputs& inputs, Index count, Selection selection,
                         const std::vector<Index>& among);

// Some of the shared rows, and then such rows among the person's own.
Suggestions suggest_assigned_rows(const Job& job, const FitInputs& inputs, Index count,
                                  Selection selection, const Assignment& assignment);

// A result as a label for a person to correct. A value has four digits.
std::string guess_text(Task task, std::span<const double> result, const Legend& legend);

// The position of the group of columns that the model weighs most.
Index leading_group(const std::vector<Samples>& groups, const Model& model);

// For each node, the first of its rows `among` these, or -1.
std::vector<Index> first_rows_among(const Nodes& nodes, const std::vector<Index>& among);

}  // namespace ulmus

// Columns that are learned from apart, as no label-free weighting suits both a text and a price.
#pragma once

#include <string>
#include <vector>

#include "ulmus/samples.hpp"

namespace ulmus {

// The samples with all but some of their columns ignored: each column of images, then each of text,
// the longest first, and then the other columns together. If that makes several, the last group has
// all columns, for targets that depend on two at once. Before that, each text that has boilerplate
// comes again with it.
std::vector<Samples> column_groups(const Samples& samples);

// Which of the `groups` has these columns.
Index group_position(const std::vector<Samples>& groups, const std::vector<Column>& columns);

enum class GroupKind { content, verbatim, tabular, joint };
GroupKind group_kind(const std::vector<Column>& group);

// "column 'body'", "the other columns", or "all columns together".
std::string group_name(const std::vector<Column>& group);

}  // namespace ulmus

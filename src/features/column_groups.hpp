// Columns that are learned from apart, as no label-free weighting suits both a text and a price.
#pragma once

#include <string>
#include <vector>

#include "ulmus/samples.hpp"

namespace ulmus {

// The samples with all but some of their columns ignored: each column of images, then each of text,
// the longest first, and last all other columns together. There is always at least one.
std::vector<Samples> column_groups(const Samples& samples);

// "column 'body'", or "the other columns".
std::string group_name(const std::vector<Column>& group);

}  // namespace ulmus

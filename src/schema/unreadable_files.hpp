// What becomes of the images and documents that cannot be read.
#pragma once

#include <map>

#include "schema/dataset.hpp"

namespace ulmus {

// `faults` are by cell of column j, whose cells are paths. Each becomes a missing value, with a
// warning. Its row also loses its label and gets no result, unless the file is a document beside
// other columns. Throws if no file can be read.
void drop_unreadable(const std::map<Index, Message>& faults, Index j, Dataset& data);

// Leaves column j out with a warning, where its files cannot be read for want of `lack`. That is an
// error if the column `is_wanted`, or nothing else remains.
void do_without(const Message& lack, bool is_wanted, Index j, Dataset& data);

}  // namespace ulmus

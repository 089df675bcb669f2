// Columns that name the entity which a row is of, such as a customer. Where whole entities are
// labelled, such a column tells the labels apart, and nothing of any other row.
#pragma once

#include "core/targets.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

// The samples less those columns, with a note on each. If the `targets` have no entities yet, they
// get those of the column that has fewest.
Samples without_entity_ids(const Samples& samples, Targets& targets, Summary& summary);

}  // namespace ulmus

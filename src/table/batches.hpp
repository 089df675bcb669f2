// A file that is too large for memory, read a batch of rows at a time.
#pragma once

#include <functional>

#include "table/dataset.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// The bytes of one batch, or nothing if the file is to be read whole: because it fits the memory
// budget, or else with a warning of why it must.
std::optional<Index> batch_bytes(const Context& context, const std::string& source,
                                 const ReadOptions& options, Summary& summary);

// Calls visit(rows, targets) for each batch. The first decides how the file is spelt and the kinds
// of its columns; each has its own categories. With --labels, the targets are all empty.
void for_each_batch(const std::string& source, const ReadRequest& request, Index bytes,
                    const std::function<void(Dataset&, const Targets&)>& visit);

}  // namespace ulmus

// From a column's cells to the texts that a model sees.
#pragma once

#include "schema/dataset.hpp"

namespace ulmus {

// Reads column j's documents, drops its markup and finds its boilerplate, or does as the `fitted`
// column did. A column of documents that cannot be read may be left out.
void prepare_texts(const Context& context, const ReadOptions& options, const Column* fitted,
                   Index j, Dataset& data);

}  // namespace ulmus

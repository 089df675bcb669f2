// Gives each column of texts or images its embeddings.
#pragma once

#include "schema/dataset.hpp"

namespace ulmus {

// With a layout, each column needs the encoder that it has there.
void embed_contents(const Context& context, const ReadRequest& request, Dataset& data);

}  // namespace ulmus

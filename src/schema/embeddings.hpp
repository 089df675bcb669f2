// Which encoder each column of texts or images gets, and running it.
#pragma once

#include "schema/dataset.hpp"

namespace ulmus {

// With a layout, each column needs the encoder that it has there. An image that cannot be read
// becomes a missing value, and its row loses its label and gets no result.
void embed_contents(const Context& context, const ReadRequest& request, Dataset& data);

}  // namespace ulmus

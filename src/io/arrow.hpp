// Columns that arrive through Arrow's C stream interface, which needs none of Arrow's libraries:
// https://arrow.apache.org/docs/format/CStreamInterface.html
#pragma once

#include <optional>
#include <string>

#include "io/typed_columns.hpp"

namespace ulmus {

struct ArrowArrayStream;

// Reads a stream of one column's chunks to its end, and keeps them without a copy. The caller still
// releases the stream. Empty unless they hold booleans, integers, floats of 32 or 64 bits, strings,
// or a dictionary of strings.
ULMUS_API std::optional<TypedColumn> arrow_column(std::string name, ArrowArrayStream& stream);

}  // namespace ulmus

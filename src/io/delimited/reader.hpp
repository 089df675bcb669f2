#pragma once

#include <string>

#include "io/delimited/records.hpp"
#include "io/format.hpp"

namespace ulmus {

// The table in a whole file's text, which is in UTF-8.
Table delimited_table(std::string text, const Dialect& dialect, const ReadRequest& request,
                      Extent extent = {});

}  // namespace ulmus

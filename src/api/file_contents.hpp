// A whole file, read, embedded and with its labels.
#pragma once

#include <string>

#include "schema/dataset.hpp"

namespace ulmus {

struct DataFileContents {
  Dataset data;
  Labels labels{};
  Summary summary{};
};

DataFileContents read_contents(const Context& context, const std::string& source,
                               const ReadRequest& request);

}  // namespace ulmus

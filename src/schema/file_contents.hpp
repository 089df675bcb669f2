// A whole file, read, embedded and with its labels.
#pragma once

#include <string>

#include "schema/dataset.hpp"

namespace ulmus {

struct DataFileContents {
  Dataset data;
  Labels labels{};
  Summary summary{};
  Polls polls{};
};

DataFileContents read_contents(const Context& context, const std::string& source,
                               const ReadRequest& request);

// The header of a sheet's column of answers.
inline std::string answers_title(const Labels& labels) {
  return labels.name.empty() ? "label" : labels.name;
}

}  // namespace ulmus

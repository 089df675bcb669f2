// A whole file, read, embedded and with its labels; and written again with its results.
#pragma once

#include <filesystem>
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

// The header of a sheet's column of answers.
inline std::string answers_title(const Labels& labels) {
  return labels.name.empty() ? "label" : labels.name;
}

// Writes the rows with what label() gave them from these `labels`.
Summary write_labeling(const Context& context, const Dataset& data, const Labels& labels,
                       const Labeling& labeling, const Extras& extras,
                       const std::filesystem::path& path);

}  // namespace ulmus

// The last step of outofcore/sample.hpp for a file.
#pragma once

#include <filesystem>

#include "schema/file_contents.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

// Reads the sample's file again, a batch at a time, and writes all its rows. Those of the sample
// get the results of its `labeling`, and the others those of the model.
Summary write_beyond_sample(const Context& context, const DataFileContents& sample,
                            const Labeling& labeling, const Extras& extras,
                            const std::filesystem::path& path);

}  // namespace ulmus

// A file that is too large for memory, read a batch of rows at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "schema/dataset.hpp"

namespace ulmus {

// The bytes of one batch, or nothing if the file is to be read whole: because it fits the memory
// budget, or else with a warning of why it must.
std::optional<Index> batch_bytes(const Context& context, const std::string& source,
                                 const ReadOptions& reading, const std::filesystem::path& output,
                                 Summary& summary);

// Reads the file once for its schema, and once more for each request of the fit.
Fit fit_batches(const Context& context, const std::string& source, const ReadOptions& reading,
                const Options& options, Index bytes);

// Calls `visit` for each batch of new rows. Returns how the file was read.
Summary visit_batches(const Context& context, const std::string& source, ReadOptions reading,
                      const std::optional<Layout>& layout, Index bytes,
                      const std::function<void(const Dataset&)>& visit);

}  // namespace ulmus

// A file that is too large for memory, read a batch of rows at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "ulmus/data_file.hpp"

namespace ulmus {

// The bytes of one batch, or nothing if the file is to be read whole: because it fits the memory
// budget, or else with a warning of why it must.
std::optional<Index> batch_bytes(const Context& context, const std::string& source,
                                 const ReadOptions& reading, Summary& summary);

// Reads the file once for its schema, and once more for each request of the fit.
Fit fit_batches(const Context& context, const std::string& source, const ReadOptions& reading,
                const Options& options, Index bytes);

Summary predict_batches(const Context& context, const Model& model, const std::string& source,
                        const ReadOptions& reading, Index bytes,
                        const std::filesystem::path& output, bool probabilities);

}  // namespace ulmus

// A file that is too large for memory, read a batch of rows at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "schema/dataset.hpp"

namespace ulmus {

struct FileSize {
  double bytes = 0;        // Of its table in memory; 0 for a stream.
  bool is_stated = false;  // Whether the file says so, and reading too much is refused.
  Phrase obstacle{};       // Why it cannot be read in batches, if it cannot.
  bool is_array = false;
};

FileSize size_of_file(const std::string& source, const ReadOptions& reading);

// A graph, or embeddings, may take this many times the memory of a table of short rows.
inline constexpr double max_further_swelling = 50;

void warn_of_whole_reading(const Phrase& obstacle, Summary& summary);

// Whether Python's libraries read the file or write the output.
bool needs_python(const FileSize& file, const std::filesystem::path& output);

// Batches cannot make Python's libraries or an encoder any smaller. This lowers the memory limit
// to allow for them, or throws if they would fill it.
Context beside_libraries(Context context, bool uses_python, bool encodes = false);

// For the memory budget, beside what applying any `model` takes.
BatchSize batch_size(const Context& context, const Model* model = nullptr);

// The same, or nothing if the file is to be read whole: because it fits the budget, or else with a
// warning of why it must.
std::optional<BatchSize> needed_batches(const Context& context, const std::string& source,
                                        const ReadOptions& reading, const Model* model,
                                        const std::filesystem::path& output, Summary& summary);

// Reads the file once for its schema, and once more for each request of the fit.
Fit fit_batches(const Context& context, const std::string& source, const ReadOptions& reading,
                const Options& options, BatchSize size);

// Calls `visit` for each batch of new rows. Returns how the file was read.
Summary visit_batches(const Context& context, const std::string& source, ReadOptions reading,
                      const std::optional<Layout>& layout, BatchSize size,
                      const std::function<void(const Dataset&)>& visit);

}  // namespace ulmus

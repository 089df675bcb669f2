// The first step of sample.hpp for a file: its batches are counted, and then drawn from.
#pragma once

#include <cstdint>
#include <string>

#include "schema/file_contents.hpp"

namespace ulmus {

// As read_contents(), but with only a sample of the rows if the memory budget could not fit a model
// to them all. The table and the labels then have a sampling. It holds every row of any sheet.
DataFileContents contents_within_memory(const Context& context, const std::string& source,
                                        const ReadOptions& reading, std::uint64_t seed,
                                        const std::filesystem::path& output);

}  // namespace ulmus

// A table's rows as delimited text, with what Ulmus adds.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "io/format.hpp"

namespace ulmus {

// Delimited text in UTF-8. A file's first rows come with its title and header.
std::string results_text(const Table& table, const Results& results,
                         const std::filesystem::path& path,
                         std::span<const OutputColumn> more = {});

std::unique_ptr<ResultWriter> open_delimited_writer(const std::filesystem::path& path);

std::string delimited_sheet(const Sheet& sheet, const std::filesystem::path& path);

}  // namespace ulmus

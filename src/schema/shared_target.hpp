// Which column holds the labels, in the data and in earlier files. The data need not have it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/format.hpp"

namespace ulmus {

// The fields of an `earlier` table that the data lacks, but for those that Ulmus or a tool wrote.
std::vector<Index> extra_fields(const Table& earlier, const Table& data);

// The target's name. Empty if no one column holds the labels, as in a folder, or with a column for
// each tag. Throws where the files leave a doubt.
std::optional<std::string> shared_target(const Table& data, const std::vector<Table>& earlier,
                                         const ReadOptions& options);

// ReadOptions::target for an `earlier` table, and for the data, given that name.
std::optional<std::string> earlier_target(const Table& earlier, const Table& data,
                                          const std::optional<std::string>& name,
                                          const ReadOptions& options);
std::optional<std::string> own_target(const Table& data, const std::vector<Table>& earlier,
                                      const std::optional<std::string>& name,
                                      const ReadOptions& options);

}  // namespace ulmus

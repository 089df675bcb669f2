// The texts of documents.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ulmus/data_file.hpp"

namespace ulmus {

struct Documents {
  std::vector<std::string> texts{};
  std::map<Index, Message> faults{};  // Those that cannot be read. Their texts are empty.
};

// `base` is the folder that the paths were found from. Throws if a library is missing.
Documents read_documents(const Context& context, const ReadOptions& options,
                         const std::filesystem::path& base, std::span<const std::string> paths);

}  // namespace ulmus

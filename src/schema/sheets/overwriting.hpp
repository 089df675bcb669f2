// Which files hold a person's work, and so are no place for an output. check_replaceable() is here.
#pragma once

#include <filesystem>

#include "io/format.hpp"

namespace ulmus {

// Throws if `path` holds anything that a person may have typed into a sheet like this one.
void refuse_to_erase_answers(const std::filesystem::path& path, const Sheet& sheet);

}  // namespace ulmus

#pragma once

#include <string_view>

#include "ulmus/export.hpp"

namespace ulmus {

// The version of the library that is loaded, as "major.minor.patch".
ULMUS_API std::string_view version();

}  // namespace ulmus

#include "ulmus/version.hpp"

namespace ulmus {

std::string_view version() { return ULMUS_VERSION; }

}  // namespace ulmus

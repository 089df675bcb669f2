// What each task can do. Every refusal of a task comes from the one table here, and so does the
// matrix in docs/tasks.md.
#pragma once

#include <string>
#include <string_view>

#include "ulmus/options.hpp"

namespace ulmus {

// A capability is named as in the table, such as "accept" or "batches".
bool supports(Task task, std::string_view capability);

// Throws OptionError, with the reason, unless the task supports it.
ULMUS_API void require_support(Task task, std::string_view capability);

// The table in Markdown.
ULMUS_API std::string capability_matrix();

}  // namespace ulmus

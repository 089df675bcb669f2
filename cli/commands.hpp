#pragma once

#include "arguments.hpp"

namespace ulmus::cli {

// Runs the command that `arguments` names.
void run(Arguments arguments);

}  // namespace ulmus::cli

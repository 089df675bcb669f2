#pragma once

#include <string>
#include <vector>

namespace ulmus::cli {

// The whole command, for the native program and the Python package alike. Returns its exit status.
int run_program(const std::vector<std::string>& words);

}  // namespace ulmus::cli

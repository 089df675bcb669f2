#pragma once

namespace ulmus::cli {

// The whole command, for the native program and the Python package alike. Returns its exit status.
int run_program(int argc, const char* const* argv);

}  // namespace ulmus::cli

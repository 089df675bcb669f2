// Part of a command line as text again, for advice that can be pasted into a shell.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace ulmus::cli {

// The words that gave the data, the task, the memory limit and the options of this `group`, each
// after a blank.
std::string reading_line(const CLI::App& command, const std::string& group);

}  // namespace ulmus::cli

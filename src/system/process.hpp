// The process: its arguments, environment, console and signals.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ulmus/export.hpp"

namespace ulmus::os {

// Those of main(), in UTF-8 on Windows.
ULMUS_API std::vector<std::string> program_arguments(int argc, const char* const* argv);

// These two are empty if the variable is not set.
std::filesystem::path path_in_environment(const char* variable);
std::filesystem::path home_folder();

// While it lasts, the standard streams pass bytes unchanged, a console shows UTF-8 and obeys ANSI
// codes, and a limit on file size fails the write instead of ending the process.
class ULMUS_API CommandScope {
 public:
  CommandScope();
  CommandScope(const CommandScope&) = delete;
  CommandScope& operator=(const CommandScope&) = delete;
  ~CommandScope();  // NOLINT(performance-trivially-destructible): not on Windows.

 private:
  [[maybe_unused]] unsigned earlier_code_page_ = 0;
};

// While it lasts, a write to a closed pipe fails instead of ending the process, which leaves time
// to print warnings. The signal then takes its course. Windows has no such signal.
class ULMUS_API DeferredBrokenPipe {
 public:
  DeferredBrokenPipe();
  DeferredBrokenPipe(const DeferredBrokenPipe&) = delete;
  DeferredBrokenPipe& operator=(const DeferredBrokenPipe&) = delete;
  ~DeferredBrokenPipe();  // NOLINT(performance-trivially-destructible): only on Windows.

  static bool happened();
};

using SignalHandler = void (*)(int);

// For each signal that asks the process to stop, and whose handler is `from`.
void replace_stop_handlers(SignalHandler from, SignalHandler to);

// A signal's handler may call these two.
void remove_file(const std::filesystem::path::value_type* name);
[[noreturn]] void end_by(int signal);

}  // namespace ulmus::os

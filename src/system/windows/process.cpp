#include "system/process.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>
// This needs windows.h first.
#include <shellapi.h>

#include <csignal>
#include <cstdlib>
#include <span>

namespace ulmus::os {

// main() gets its arguments in the system's code page, which lacks most characters.
std::vector<std::string> program_arguments(int /*argc*/, const char* const* /*argv*/) {
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (const wchar_t* word : std::span(wide, count))
    words.push_back(std::filesystem::path(word).string());
  LocalFree(static_cast<void*>(wide));
  return words;
}

std::filesystem::path path_in_environment(const char* variable) {
  const wchar_t* value = _wgetenv(std::filesystem::path(variable).c_str());
  return value == nullptr ? L"" : value;
}

std::filesystem::path home_folder() { return path_in_environment("USERPROFILE"); }

CommandScope::CommandScope() : earlier_code_page_(GetConsoleOutputCP()) {
  for (const int descriptor : {0, 1, 2}) _setmode(descriptor, _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(console, &mode) != 0)
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

CommandScope::~CommandScope() { SetConsoleOutputCP(earlier_code_page_); }

DeferredBrokenPipe::DeferredBrokenPipe() = default;
DeferredBrokenPipe::~DeferredBrokenPipe() = default;
bool DeferredBrokenPipe::happened() { return false; }

// Closing the console raises SIGBREAK.
void replace_stop_handlers(SignalHandler from, SignalHandler to) {
  for (const int signal : {SIGINT, SIGBREAK}) {
    if (std::signal(signal, SIG_GET) == from) std::signal(signal, to);
  }
}

void remove_file(const wchar_t* name) { DeleteFileW(name); }

void end_by(int /*signal*/) {
  TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
  std::abort();
}

}  // namespace ulmus::os

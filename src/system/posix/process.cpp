#include "system/process.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace ulmus::os {
namespace {

void mask_broken_pipe(int action) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(action, &signals, nullptr);
}

}  // namespace

std::vector<std::string> program_arguments(int argc, const char* const* argv) {
  return {argv, argv + argc};
}

std::filesystem::path path_in_environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

std::filesystem::path home_folder() { return path_in_environment("HOME"); }

CommandScope::CommandScope() { std::signal(SIGXFSZ, SIG_IGN); }
CommandScope::~CommandScope() = default;

DeferredBrokenPipe::DeferredBrokenPipe() { mask_broken_pipe(SIG_BLOCK); }
DeferredBrokenPipe::~DeferredBrokenPipe() { mask_broken_pipe(SIG_UNBLOCK); }

bool DeferredBrokenPipe::happened() {
  sigset_t pending;
  return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

void replace_stop_handlers(SignalHandler from, SignalHandler to) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_flags = SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
}

void remove_file(const char* name) { unlink(name); }

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);  // A container's first process does not die of its own signal.
}

}  // namespace ulmus::os

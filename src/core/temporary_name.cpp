#include "core/temporary_name.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <random>

namespace ulmus {
namespace {

// A signal handler may take no lock, so the names are in a fixed array. Any beyond its size would
// be left behind.
std::array<std::atomic<const char*>, 256> live_names{};
std::atomic<bool> is_stopping{false};
std::mutex names_mutex;

void remove_and_stop(int signal) {
  is_stopping = true;
  for (const auto& slot : live_names) {
    if (const char* name = slot) unlink(name);
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);  // A container's first process does not die of its own signal.
}

void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_flags = SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
}

// The caller holds the mutex.
void replace_name(const char* from, const char* to) {
  auto* slot = std::ranges::find_if(live_names, [&](const auto& name) { return name == from; });
  if (slot != live_names.end()) *slot = to;
}

}  // namespace

TemporaryName::TemporaryName(const std::filesystem::path& folder) {
  std::random_device random;
  path_ = folder / fmt::format(".ulmus-{:08x}{:08x}.tmp", random(), random());
  const std::scoped_lock lock(names_mutex);
  replace_name(nullptr, c_str());
  replace_handlers(SIG_DFL, remove_and_stop);
}

TemporaryName::~TemporaryName() {
  unlink(c_str());
  const std::scoped_lock lock(names_mutex);
  replace_name(c_str(), nullptr);
  while (is_stopping) pause();  // The handler, on another thread, may still be reading the name.
  if (std::ranges::all_of(live_names, [](const auto& name) { return name == nullptr; }))
    replace_handlers(remove_and_stop, SIG_DFL);
}

}  // namespace ulmus

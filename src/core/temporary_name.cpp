#include "core/temporary_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <random>
#include <thread>

#include "system/process.hpp"

namespace ulmus {
namespace {

using NativeName = const std::filesystem::path::value_type*;

// A signal handler may take no lock, so the names are in a fixed array. Any beyond its size would
// be left behind.
std::array<std::atomic<NativeName>, 256> live_names{};
std::atomic<bool> is_stopping{false};
std::mutex names_mutex;

void remove_and_stop(int signal) {
  is_stopping = true;
  for (const auto& slot : live_names) {
    if (const NativeName name = slot) os::remove_file(name);
  }
  os::end_by(signal);
}

// The caller holds the mutex.
void replace_name(NativeName from, NativeName to) {
  const auto slot =
      std::ranges::find_if(live_names, [&](const auto& name) { return name == from; });
  if (slot != live_names.end()) *slot = to;
}

}  // namespace

TemporaryName::TemporaryName(const std::filesystem::path& folder) {
  std::random_device random;
  path_ = folder / fmt::format(".ulmus-{:08x}{:08x}.tmp", random(), random());
  const std::scoped_lock lock(names_mutex);
  replace_name(nullptr, path_.c_str());
  os::replace_stop_handlers(SIG_DFL, remove_and_stop);
}

TemporaryName::~TemporaryName() {
  os::remove_file(path_.c_str());
  const std::scoped_lock lock(names_mutex);
  replace_name(path_.c_str(), nullptr);
  // The handler, on another thread, may still be reading the name.
  while (is_stopping) std::this_thread::yield();
  if (std::ranges::all_of(live_names, [](const auto& name) { return name == nullptr; }))
    os::replace_stop_handlers(remove_and_stop, SIG_DFL);
}

}  // namespace ulmus

#include "system/machine.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <memory>

#include "ulmus/matrix.hpp"

namespace ulmus {

void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t page = std::size_t{1} << 21U;
  if (bytes >= 2 * page && std::align(page, page, data, bytes) != nullptr)
    madvise(data, bytes / page * page, MADV_HUGEPAGE);
#endif
}

namespace os {

double installed_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void allow_cores([[maybe_unused]] std::span<const int> cores) {
#ifdef __linux__
  cpu_set_t allowed{};
  for (const int core : cores) CPU_SET(core, &allowed);
  sched_setaffinity(0, sizeof(allowed), &allowed);
#endif
}

void lower_thread_priority() {
#ifdef __APPLE__
  pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#else
  constexpr int added_niceness = 5;  // On Linux, each thread has its own.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + added_niceness);
#endif
}

void finish_thread(std::thread& thread) { thread.join(); }

bool on_fork(void (*before)(), void (*in_child)()) {
  return pthread_atfork(before, nullptr, in_child) == 0;
}

void* loaded_function(const char* name) { return dlsym(RTLD_DEFAULT, name); }

}  // namespace os
}  // namespace ulmus

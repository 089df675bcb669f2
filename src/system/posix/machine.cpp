#include "system/machine.hpp"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <memory>
#include <vector>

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

int n_cores() { return omp_get_num_procs(); }

int thread_limit() { return omp_get_max_threads(); }

int set_thread_limit(int threads) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  return before;
}

bool is_in_parallel_region() { return omp_in_parallel() != 0; }

void allow_all_cores() {
#ifdef __linux__
  cpu_set_t allowed{};
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cores(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data());
    for (const int core : cores) CPU_SET(core, &allowed);
  }
  if (omp_get_num_places() > 0) sched_setaffinity(0, sizeof(allowed), &allowed);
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

bool can_join_while_ending() { return true; }

// The child would wait for ever on OpenMP's threads, unless they are ended first.
bool on_fork(void (*in_child)()) {
  return pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, in_child) == 0;
}

void* loaded_function(const char* name) { return dlsym(RTLD_DEFAULT, name); }

}  // namespace os
}  // namespace ulmus

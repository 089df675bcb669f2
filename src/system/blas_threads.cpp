#include "system/blas_threads.hpp"

#include <mutex>
#include <utility>

#include "system/machine.hpp"

#ifdef ULMUS_SCIPY_OPENBLAS
extern "C" {
int scipy_openblas_get_parallel();
int scipy_openblas_get_num_threads();
void scipy_openblas_set_num_threads(int);
}
#endif

namespace ulmus::os {
namespace {

struct OpenBlas {
  int (*threading)();
  int (*count)();
  void (*set_count)(int);

  bool has_pthreads() const { return threading != nullptr && threading() == 1; }
};

// A system may put another BLAS in place of the one that was linked.
OpenBlas loaded_openblas() {
#ifdef ULMUS_SCIPY_OPENBLAS
  return {scipy_openblas_get_parallel, scipy_openblas_get_num_threads,
          scipy_openblas_set_num_threads};
#else
  return {reinterpret_cast<int (*)()>(loaded_function("openblas_get_parallel")),
          reinterpret_cast<int (*)()>(loaded_function("openblas_get_num_threads")),
          reinterpret_cast<void (*)(int)>(loaded_function("openblas_set_num_threads"))};
#endif
}

const OpenBlas& openblas() {
  static const OpenBlas loaded = loaded_openblas();
  return loaded;
}

std::mutex count_mutex;
int n_threads_in_scope = 0;
int programs_count = 0;
thread_local int wanted_count = 0;  // 0 outside any scope.

// Returns what this thread wanted before.
int want(int count) {
  const OpenBlas& blas = openblas();
  const int before = std::exchange(wanted_count, count);
  if (count == before || !blas.has_pthreads()) return before;
  const std::scoped_lock lock(count_mutex);
  if (before == 0 && n_threads_in_scope++ == 0) programs_count = blas.count();
  if (count == 0 && --n_threads_in_scope == 0) {
    blas.set_count(programs_count);
  } else {
    blas.set_count(count > 0 && n_threads_in_scope == 1 ? count : 1);
  }
  return before;
}

}  // namespace

std::optional<int> usual_blas_threads() {
  if (!openblas().has_pthreads()) return std::nullopt;
  const std::scoped_lock lock(count_mutex);
  return n_threads_in_scope > 0 ? programs_count : openblas().count();
}

BlasThreads::BlasThreads(int threads) : previous_(want(threads)) {}

BlasThreads::~BlasThreads() { want(previous_); }

}  // namespace ulmus::os

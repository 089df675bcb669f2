#include "system/machine.hpp"

#include <windows.h>

#include <utility>

#include "system/blas_threads.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

// Windows gives large pages only to an account with a special right.
void prefer_large_pages(void* /*data*/, std::size_t /*bytes*/) {}

namespace os {
namespace {

thread_local int own_limit = 0;  // 0 for none.

}  // namespace

double installed_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
}

int n_cores() { return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)); }

int thread_limit() { return own_limit > 0 ? own_limit : usual_blas_threads().value_or(n_cores()); }

int set_thread_limit(int threads) { return std::exchange(own_limit, threads); }

bool is_in_parallel_region() { return false; }

void allow_all_cores() {}

void lower_thread_priority() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

bool can_join_while_ending() { return false; }

bool on_fork(void (* /*in_child*/)()) { return false; }

// Windows looks only in a library that is named, and the only one asked for is OpenBLAS.
void* loaded_function(const char* name) {
  const HMODULE library = GetModuleHandleW(L"libopenblas.dll");
  return library == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(library, name));
}

}  // namespace os
}  // namespace ulmus

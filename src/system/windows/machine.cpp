#include "system/machine.hpp"

#include <windows.h>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Windows gives large pages only to an account with a special right.
void prefer_large_pages(void* /*data*/, std::size_t /*bytes*/) {}

namespace os {

double installed_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
}

// A new thread has the whole process's cores.
void allow_cores(std::span<const int> /*cores*/) {}

void lower_thread_priority() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

// A thread ends under the loader's lock, so it would wait for ever for another to end.
void finish_thread(std::thread& thread) { thread.detach(); }

bool on_fork(void (* /*before*/)(), void (* /*in_child*/)()) { return false; }

// Windows looks only in a library that is named, and the only one asked for is OpenBLAS.
void* loaded_function(const char* name) {
  const HMODULE library = GetModuleHandleW(L"libopenblas.dll");
  return library == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(library, name));
}

}  // namespace os
}  // namespace ulmus

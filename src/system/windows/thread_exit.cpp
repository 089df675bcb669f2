// The compiler calls __cxa_thread_atexit() to have a thread_local object destroyed. In a DLL,
// libstdc++'s destroys the main thread's objects twice, so this one takes its place.
#include <windows.h>

#include <memory>

namespace ulmus::os {
namespace {

struct Destruction {
  void (*destroy)(void*);
  void* object;
  std::unique_ptr<Destruction> of_earlier;
};

void WINAPI destroy_all(void* latest) {
  std::unique_ptr<Destruction> next(static_cast<Destruction*>(latest));
  for (; next; next = std::move(next->of_earlier)) next->destroy(next->object);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __cxa_thread_atexit(void (*destroy)(void*), void* object,
                                   void* /*library*/) noexcept {
  static const DWORD slot = FlsAlloc(destroy_all);
  std::unique_ptr<Destruction> earlier(static_cast<Destruction*>(FlsGetValue(slot)));
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): the compiler's code could not go on.
  return FlsSetValue(slot, new Destruction{destroy, object, std::move(earlier)}) != 0 ? 0 : -1;
}

}  // namespace ulmus::os

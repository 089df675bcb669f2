// The one function of Windows' bcryptprimitives.dll that Rust's standard library calls.
#include <windows.h>
// This needs windows.h first.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T count) {
  return RtlGenRandom(bytes, (ULONG)count);
}

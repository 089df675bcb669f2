// libFuzzer's entry. The environment's ULMUS_FUZZ names the target.
#include <cstdlib>

#include "fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const target = std::getenv("ULMUS_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  ulmus::fuzz::run(target == nullptr ? "table" : target, {data, size});
  return 0;
}

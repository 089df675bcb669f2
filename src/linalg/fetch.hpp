#pragma once

namespace ulmus {

// Fetches into the second cache, which can wait for more lines at once than the first.
[[gnu::always_inline]] inline void fetch_early(const void* line) { __builtin_prefetch(line, 0, 2); }

}  // namespace ulmus

#pragma once

#include "ulmus/matrix.hpp"

namespace ulmus {

inline constexpr Index max_columns = 100'000;
inline constexpr Index max_classes = 10'000;
inline constexpr Index max_record_bytes = Index{64} << 20;
// Sparse matrices number their columns, and so graphs their rows, with 32 bits.
inline constexpr Index max_rows = 2'147'483'647;

}  // namespace ulmus

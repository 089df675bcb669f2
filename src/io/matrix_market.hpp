#pragma once

#include <string>
#include <string_view>

#include "ulmus/matrix.hpp"

namespace ulmus {

// A square matrix in Matrix Market's coordinate format: real, integer or pattern entries, general
// or symmetric.
SparseMatrix parse_matrix_market(std::string_view text);

std::string matrix_market_text(const SparseMatrix& matrix);

}  // namespace ulmus

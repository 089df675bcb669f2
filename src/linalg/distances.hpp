#pragma once

#include <functional>
#include <span>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Calls visit(i, the squared distances from row i of `from` to each row of `to`), in parallel. They
// come from products, so a distance of 0 may be slightly off.
void visit_distances(const Matrix<float>& from, const Matrix<float>& to,
                     const std::function<void(Index, std::span<float>)>& visit);

}  // namespace ulmus

// Distances between rows as a model sees them: on its inputs, each weighted by its relevance.
#pragma once

#include "ulmus/explain.hpp"

namespace ulmus {

// The most rows whose inputs may be held at once, up to `wanted`.
Index max_held_rows(const Model& model, Index wanted);

// Rows x 2: positions in the plane that keep similar rows together.
Matrix<double> row_map(const Context& context, const Model& model, const Samples& samples);

}  // namespace ulmus

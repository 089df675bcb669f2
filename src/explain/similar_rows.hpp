// Distances between rows as a model sees them: on its inputs, each weighted by its relevance.
#pragma once

#include "ulmus/explain.hpp"

namespace ulmus {

// The most rows whose inputs may be held at once, up to `wanted`.
Index max_held_rows(const Model& model, Index wanted);

// As the public nearest_labeled(), but for other rows. `itself` gives the one among `samples` that
// each of those is, or -1.
std::vector<std::vector<Index>> nearest_labeled(const Context& context, const Model& model,
                                                const Samples& samples, const Labels& labels,
                                                const Samples& others,
                                                const std::function<Index(Index)>& itself);

// Rows x 2: positions in the plane that keep similar rows together.
Matrix<double> row_map(const Context& context, const Model& model, const Samples& samples);

}  // namespace ulmus

#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// The centres of k-means, from a greedy k-means++ start. Needs count <= points.
Matrix<double> kmeans_centers(const Context& context, const Matrix<double>& points, Index count,
                              Random& random);

// Weighted k-means with `count` centres, beside the `fixed` ones that do not move. Returns the
// point nearest to each centre, all different, heaviest cluster first. Needs count <= points.
std::vector<Index> representatives(const Context& context, const Matrix<double>& points,
                                   std::span<const double> weights, const Matrix<double>& fixed,
                                   Index count, Random& random);

}  // namespace ulmus

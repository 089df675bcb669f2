#include "graph/neighbors/layout.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "linalg/distances.hpp"

namespace ulmus {
namespace {

constexpr Index layout_neighbors = 10;
constexpr Index layout_epochs = 300;
// Random pairs for each pair of neighbours. The first epochs have one, so that clusters can form.
constexpr Index layout_repulsions = 5;
constexpr Index max_laid_out_rows = 4000;
// About the distance between neighbours in the plane.
constexpr double layout_scatter = 0.6;

void layout_step(std::span<double> point, std::span<double> other, bool attracts, double rate) {
  const double x = point[0] - other[0];
  const double y = point[1] - other[1];
  const double squared = x * x + y * y;
  const double slope = (attracts ? -2 : 2 / (squared + 0.1)) / (1 + squared);
  point[0] += rate * slope * x;
  point[1] += rate * slope * y;
  if (!attracts) return;
  other[0] -= rate * slope * x;
  other[1] -= rate * slope * y;
}

}  // namespace

Matrix<double> plane_layout(const Context& context, const RowSource& points, std::uint64_t seed) {
  const Index n = points.rows();
  Matrix<double> positions(n, 2);
  if (n < 2) return positions;
  const Neighbors neighbors = nearest_neighbors(context, points, layout_neighbors);
  Random random(seed, Stream::samples);
  for (double& position : positions.flat()) position = random.uniform(-1, 1);
  for (Index epoch = 0; epoch < layout_epochs; ++epoch) {
    check_cancelled(context);
    const double rate = 0.3 * (1 - ratio(epoch, layout_epochs));
    const Index n_repulsions = epoch < layout_epochs / 3 ? 1 : layout_repulsions;
    for (Index i = 0; i < n; ++i) {
      for (const std::int32_t j : neighbors.indices.row(i)) {
        layout_step(positions.row(i), positions.row(j), true, rate);
        for (Index k = 0; k < n_repulsions; ++k)
          layout_step(positions.row(i), positions.row(random.below(n)), false, rate);
      }
    }
  }
  return positions;
}

Matrix<double> sampled_layout(const Context& context, const Matrix<float>& points,
                              std::uint64_t seed) {
  Random random(seed, Stream::nodes);
  const Matrix<float> sample = take(points, random.sample(points.rows(), max_laid_out_rows));
  Matrix<double> of_sample = plane_layout(context, MatrixRows<float>(sample), seed);
  if (sample.rows() == points.rows()) return of_sample;
  std::vector<Index> nearest(points.rows());
  visit_distances(points, sample, [&](Index i, std::span<float> distances) {
    nearest[i] = std::ranges::min_element(distances) - distances.begin();
  });
  Matrix<double> positions = take(of_sample, nearest);
  for (double& position : positions.flat())
    position += layout_scatter * (random.uniform() - random.uniform());
  return positions;
}

}  // namespace ulmus

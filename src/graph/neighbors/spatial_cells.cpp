#include "graph/neighbors/spatial_cells.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// The points with x . normal > offset lie on one side.
struct Plane {
  std::vector<float> normal;
  float offset;
};

// The plane halfway between the two means of about 256 of the rows.
Plane dividing_plane(MatrixView<const float> points, const std::vector<Index>& rows) {
  Matrix<float> means(2, points.cols());
  std::ranges::copy(points.row(rows.front()), means.row(0).begin());
  std::ranges::copy(points.row(rows[rows.size() / 2]), means.row(1).begin());
  for (int step = 0;; ++step) {
    Plane plane{{means.row(1).begin(), means.row(1).end()},
                (squared_norm<float>(means.row(1)) - squared_norm<float>(means.row(0))) / 2};
    axpy<float>(-1, means.row(0), plane.normal);
    if (step == 4) return plane;
    means = Matrix<float>(2, points.cols());
    std::array<float, 2> sizes{};
    for (std::size_t k = 0; k < rows.size(); k += rows.size() / 256 + 1) {
      const int side = dot<float>(points.row(rows[k]), plane.normal) > plane.offset ? 1 : 0;
      axpy<float>(1, points.row(rows[k]), means.row(side));
      ++sizes[side];
    }
    for (const int side : {0, 1}) {
      for (float& value : means.row(side)) value /= std::max(sizes[side], 1.0F);
    }
  }
}

// Moves the rows beyond the plane to the result. Each side keeps at least a quarter.
std::vector<Index> split_off(MatrixView<const float> points, std::vector<Index>& rows) {
  const Plane plane = dividing_plane(points, rows);
  std::vector<std::pair<float, Index>> heights;
  Index n_below = 0;
  for (const Index row : rows) {
    heights.emplace_back(dot<float>(points.row(row), plane.normal), row);
    if (heights.back().first <= plane.offset) ++n_below;
  }
  const Index quarter = divided_up(std::ssize(rows), 4);
  n_below = std::clamp(n_below, quarter, std::ssize(rows) - quarter);
  std::vector<std::pair<float, Index>> ranked = heights;
  std::ranges::nth_element(ranked, ranked.begin() + n_below);
  std::vector<Index> beyond;
  rows.clear();
  for (const auto& height : heights) {
    (height < ranked[n_below] ? rows : beyond).push_back(height.second);
  }
  return beyond;
}

}  // namespace

std::vector<std::vector<Index>> spatial_cells(MatrixView<const float> points, Index max_size) {
  std::vector<std::vector<Index>> cells{all_indices(points.rows())};
  for (std::size_t before = 0; cells.size() > before;) {
    before = cells.size();
    std::vector<std::vector<Index>> halves(2 * before);
    parallel_each(std::ssize(cells), 1, [&](Index k) {
      if (std::ssize(cells[k]) > max_size) halves[2 * k + 1] = split_off(points, cells[k]);
      halves[2 * k] = std::move(cells[k]);
    });
    std::erase_if(halves, [](const std::vector<Index>& rows) { return rows.empty(); });
    cells = std::move(halves);
  }
  return cells;
}

}  // namespace ulmus

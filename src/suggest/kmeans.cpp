#include "suggest/kmeans.hpp"

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index no_center = -1;

// Each point's nearest centre so far, and its squared distance.
struct Membership {
  std::vector<Index> center;
  std::vector<double> distance;

  // Moves the points that are nearer to one of `centers`.
  void offer(const Matrix<double>& points, MatrixView<const double> centers) {
    parallel_each(points.rows(), 512, [&](Index i) {
      for (Index k = 0; k < centers.rows(); ++k) {
        const auto gap = squared_distance<double>(points.row(i), centers.row(k));
        if (gap < distance[i]) std::tie(center[i], distance[i]) = std::pair(k, gap);
      }
    });
  }
};

// Greedy k-means++: of a few points drawn by their cost, the one
// that lowers the total most becomes the next centre. `distances` are to any earlier centres.
Matrix<double> seed_centers(const Context& context, const Matrix<double>& points,
                            std::span<const double> weights, std::vector<double> distances,
                            Index count, Random& random) {
  std::vector<Index> chosen;
  std::vector<double> cumulative(points.rows());
  std::vector<Index> candidates(tuning::kmeans_candidates);
  Matrix<double> trials(std::ssize(candidates), points.rows());
  while (std::ssize(chosen) < count) {
    check_cancelled(context);
    std::ranges::transform(weights, distances, cumulative.begin(), std::multiplies());
    std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
    for (Index& point : candidates) {
      point = std::ranges::lower_bound(cumulative, random.uniform(0, cumulative.back())) -
              cumulative.begin();
    }
    // One pass over the points serves all candidates, which stay in the cache.
    parallel_each(points.rows(), 512, [&](Index i) {
      for (Index k = 0; k < trials.rows(); ++k) {
        trials(k, i) = std::min(distances[i],
                                squared_distance<double>(points.row(i), points.row(candidates[k])));
      }
    });
    const Index best = argmax(transformed(
        all_indices(trials.rows()), [&](Index k) { return -dot<double>(weights, trials.row(k)); }));
    chosen.push_back(candidates[best]);
    std::ranges::copy(trials.row(best), distances.begin());
  }
  return take(points, chosen);
}

// One of Lloyd's steps. Returns each cluster's weight.
std::vector<double> move_centers(const Matrix<double>& points, std::span<const double> weights,
                                 Membership nearest, Matrix<double>& centers) {
  nearest.offer(points, centers);
  std::vector<double> masses(centers.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    const Index k = nearest.center[i];
    if (k == no_center) continue;
    masses[k] += weights[i];
    for (double& value : centers.row(k)) value *= 1 - weights[i] / masses[k];
    axpy<double>(weights[i] / masses[k], points.row(i), centers.row(k));
  }
  return masses;
}

// Returns the centres, and their clusters' weights.
std::pair<Matrix<double>, std::vector<double>> weighted_kmeans(const Context& context,
                                                               const Matrix<double>& points,
                                                               std::span<const double> weights,
                                                               const Matrix<double>& fixed,
                                                               Index count, Random& random) {
  // Farther than any two points are apart, and still finite in a sum.
  const double far = 4 * squared_norm<double>(points.flat()) + 1;
  Membership to_fixed{std::vector(points.rows(), no_center), std::vector(points.rows(), far)};
  to_fixed.offer(points, fixed);
  std::ranges::fill(to_fixed.center, no_center);

  Matrix<double> centers = seed_centers(context, points, weights, to_fixed.distance, count, random);
  std::vector<double> masses;
  for (int step = 0; step < tuning::kmeans_steps; ++step) {
    check_cancelled(context);
    masses = move_centers(points, weights, to_fixed, centers);
  }
  return {std::move(centers), std::move(masses)};
}

}  // namespace

Matrix<double> kmeans_centers(const Context& context, const Matrix<double>& points, Index count,
                              Random& random) {
  const std::vector<double> ones(points.rows(), 1);
  return weighted_kmeans(context, points, ones, {}, count, random).first;
}

std::vector<Index> representatives(const Context& context, const Matrix<double>& points,
                                   std::span<const double> weights, const Matrix<double>& fixed,
                                   Index count, Random& random) {
  Matrix<double> centers;
  std::vector<double> masses;
  std::tie(centers, masses) = weighted_kmeans(context, points, weights, fixed, count, random);
  std::vector<Index> free = all_indices(points.rows());
  std::vector<Index> chosen;
  for (const Index k : largest_first(masses)) {
    const auto nearest = std::ranges::min_element(
        free, {}, [&](Index i) { return squared_distance<double>(points.row(i), centers.row(k)); });
    chosen.push_back(*nearest);
    free.erase(nearest);
  }
  return chosen;
}

}  // namespace ulmus

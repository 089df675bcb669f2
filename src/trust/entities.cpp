#include "trust/entities.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "linalg/distances.hpp"
#include "linalg/kernels.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

// Each step tries the distance within which this share of the unlabelled rows have a label.
constexpr std::array close_shares{0.02, 0.05, 0.1, 0.2};

// How many times as often labels must be that close, and with how much evidence. Labels from a part
// of the data, or by class, are up to about twice as often. Once some are known to repeat, a small
// excess is more of the same.
struct Excess {
  double ratio;
  double log_likelihood;
};
constexpr Excess first_excess{2.5, 4};
constexpr Excess further_excess{1.25, 0.5};

// So many labels tell how close they all are.
constexpr Index max_probed_labels = 300;

// Squared distances below this are the rounding of their products.
double rounding_of(const Matrix<float>& points) {
  return 1e-5 * squared_norm<float>(points.flat()) * ratio(1, points.rows());
}

// From each of the `probed` labels to the nearest of another entity.
std::vector<double> distances_to_others(const Matrix<float>& labels,
                                        const std::vector<Index>& probed,
                                        const std::vector<Index>& entities) {
  std::vector<double> nearest(probed.size(), infinity);
  visit_distances(take(labels, probed), labels, [&](Index i, std::span<float> distances) {
    for (std::size_t j = 0; j < distances.size(); ++j) {
      if (entities[j] != entities[probed[i]])
        nearest[i] = std::min<double>(nearest[i], distances[j]);
    }
  });
  return nearest;
}

void join_within(double reach, const Matrix<float>& labels, Entities& entities) {
  std::mutex mutex;
  visit_distances(labels, labels, [&](Index i, std::span<float> distances) {
    for (Index j = 0; j < i; ++j) {
      if (distances[j] > reach) continue;
      const std::scoped_lock lock(mutex);
      entities.join(i, j);
    }
  });
}

}  // namespace

Entities::Entities(Index n_labels) : earlier_(all_indices(n_labels)) {}

Index Entities::first_of(Index label) const {
  while (earlier_[label] != label) label = earlier_[label] = earlier_[earlier_[label]];
  return label;
}

void Entities::join(Index a, Index b) {
  const auto [first, second] = std::minmax({first_of(a), first_of(b)});
  earlier_[second] = first;
}

std::vector<Index> Entities::firsts() const {
  return transformed(earlier_, [this](Index label) { return first_of(label); });
}

void join_close_labels(const Matrix<float>& labels, const Matrix<float>& others,
                       Entities& entities) {
  std::vector<double> of_others(others.rows());
  visit_distances(others, labels, [&](Index i, std::span<float> distances) {
    of_others[i] = std::ranges::min(distances);
  });
  const std::vector<Index> probed =
      Random(0, Stream::coverage).sample(labels.rows(), max_probed_labels);
  std::vector<Index> firsts = entities.firsts();
  std::vector<double> of_labels = distances_to_others(labels, probed, firsts);
  Excess needed = first_excess;
  double joined_share = 0;  // No label has another entity as close as so many of the others have.
  for (const double share : close_shares) {
    const double reach = quantile(of_others, share) + rounding_of(labels);
    const auto share_within = [reach](const std::vector<double>& distances) {
      return ratio(std::ranges::count_if(distances, [reach](double d) { return d <= reach; }),
                   std::ssize(distances));
    };
    const double close = share_within(of_labels);
    const double within = share_within(of_others);
    const double expected = within - joined_share;
    // Two entities are often each other's nearest, so they count for one trial.
    const std::vector<Index> of_probed = take(firsts, probed);
    const double n_trials = ratio(std::ssize(std::set(of_probed.begin(), of_probed.end())), 2);
    const auto n_others = static_cast<double>(others.rows());
    if (close <= needed.ratio * expected ||
        log_likelihood_ratio({close * n_trials, n_trials}, {expected * n_others, n_others}) <
            needed.log_likelihood) {
      continue;
    }
    join_within(reach, labels, entities);
    firsts = entities.firsts();
    of_labels = distances_to_others(labels, probed, firsts);
    needed = further_excess;
    joined_share = within;
  }
}

}  // namespace ulmus

#include "trust/entities.hpp"

#include <algorithm>
#include <cmath>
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

// A larger clump is a region of the data, where new rows will also lie.
constexpr Index max_clump_size = 20;
// A clump ends in a gap that is this many times the usual one, and a fifth of its radius.
constexpr double clump_significance = 10;
constexpr double min_clump_gap = 1.2;
constexpr Index max_probed_clumps = 150;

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

// Joins each label with those within reach_of(its squared distances to all).
template <class Reach>
void join_within(Reach reach_of, const Matrix<float>& labels, Entities& entities) {
  std::mutex mutex;
  visit_distances(labels, labels, [&](Index i, std::span<float> distances) {
    const double reach = reach_of(distances);
    for (Index j = 0; j < labels.rows(); ++j) {
      if (j == i || distances[j] > reach) continue;
      const std::scoped_lock lock(mutex);
      entities.join(i, j);
    }
  });
}

// A label and its neighbours, up to the widest gap in their distances.
struct Clump {
  double reach = -infinity;  // Squared. There is none if that gap is narrow.
  bool is_significant = false;
};

// In a smooth density of any dimension, k log(d[k + 1] / d[k]) has one exponential distribution for
// all k, where d[k] is the distance to the k-th neighbour (Rényi 1953). A clump breaks that.
Clump clump_at(std::span<const float> distances, double rounding) {
  std::vector<double> nearest(std::min(max_clump_size + 1, std::ssize(distances)));
  std::ranges::partial_sort_copy(distances, nearest);
  for (double& distance : nearest) distance = std::max(distance, 0.0) + rounding;
  std::vector<double> gaps;
  for (Index k = 1; k + 1 < std::ssize(nearest); ++k)
    gaps.push_back(static_cast<double>(k) * std::log(nearest[k + 1] / nearest[k]));
  if (gaps.empty() || !all_finite(std::span<const double>(gaps))) return {};
  const Index last = 1 + argmax(std::span<const double>(gaps));
  if (nearest[last + 1] < square(min_clump_gap) * nearest[last]) return {};
  return {nearest[last], gaps[last - 1] > clump_significance * quantile(gaps, 0.5)};
}

std::vector<double> distances_to_nearest(const Matrix<float>& points, const Matrix<float>& labels) {
  std::vector<double> nearest(points.rows());
  visit_distances(points, labels, [&](Index i, std::span<float> distances) {
    nearest[i] = std::ranges::min(distances);
  });
  return nearest;
}

double share_within(double reach, const std::vector<double>& distances) {
  return ratio(std::ranges::count_if(distances, [reach](double d) { return d <= reach; }),
               std::ssize(distances));
}

// The `probed` labels, each with the later half of its columns from another label.
Matrix<float> crossed_labels(const Matrix<float>& labels, const std::vector<Index>& sources,
                             const std::vector<Index>& probed, Random& random) {
  std::vector<Index> partners = random.sample(labels.rows(), std::ssize(probed));
  random.shuffle(partners);
  Matrix<float> crossed = take(labels, probed);
  const Index middle = std::ranges::max(sources) / 2;
  for (Index i = 0; i < crossed.rows(); ++i) {
    for (Index j = 0; j < crossed.cols(); ++j) {
      if (sources[j] > middle) crossed(i, j) = labels(partners[i], j);
    }
  }
  return crossed;
}

Index count_different(const std::vector<Index>& entities) {
  return std::ssize(std::set(entities.begin(), entities.end()));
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
  const std::vector<double> of_others = distances_to_nearest(others, labels);
  const std::vector<Index> probed =
      Random(0, Stream::coverage).sample(labels.rows(), max_probed_labels);
  std::vector<Index> firsts = entities.firsts();
  std::vector<double> of_labels = distances_to_others(labels, probed, firsts);
  Excess needed = first_excess;
  double joined_share = 0;  // No label has another entity as close as so many of the others have.
  for (const double share : close_shares) {
    const double reach = quantile(of_others, share) + rounding_of(labels);
    const double close = share_within(reach, of_labels);
    const double within = share_within(reach, of_others);
    const double expected = within - joined_share;
    // Two entities are often each other's nearest, so they count for one trial.
    const double n_trials = ratio(count_different(take(firsts, probed)), 2);
    const auto n_others = static_cast<double>(others.rows());
    if (close <= needed.ratio * expected ||
        log_likelihood_ratio({close * n_trials, n_trials}, {expected * n_others, n_others}) <
            needed.log_likelihood) {
      continue;
    }
    join_within([reach](std::span<const float>) { return reach; }, labels, entities);
    firsts = entities.firsts();
    of_labels = distances_to_others(labels, probed, firsts);
    needed = further_excess;
    joined_share = within;
  }
}

void join_clumps(const Matrix<float>& labels, const std::vector<Index>& sources, Index min_entities,
                 Entities& entities) {
  Random random(0, Stream::coverage);
  const std::vector<Index> probed = random.sample(labels.rows(), max_probed_clumps);
  const double rounding = rounding_of(labels);
  std::vector<Clump> clumps(probed.size());
  visit_distances(take(labels, probed), labels, [&](Index i, std::span<float> distances) {
    clumps[i] = clump_at(distances, rounding);
  });
  std::erase_if(clumps, [](Clump clump) { return !clump.is_significant; });
  const double share = ratio(std::ssize(clumps), std::ssize(probed));
  if (share <= 0.5) return;
  // Columns of few values repeat by chance, and so would new rows. Crossed labels show how often.
  const double by_chance =
      share_within(quantile(transformed(clumps, &Clump::reach), 0.5),
                   distances_to_nearest(crossed_labels(labels, sources, probed, random), labels));
  if (share <= first_excess.ratio * by_chance) return;
  Entities joined = entities;
  join_within([&](std::span<const float> distances) { return clump_at(distances, rounding).reach; },
              labels, joined);
  if (count_different(joined.firsts()) >= min_entities) entities = std::move(joined);
}

}  // namespace ulmus

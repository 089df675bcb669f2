#include "trust/coverage.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "linalg/distances.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/tile.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

constexpr Index n_nearest = 3;
// The ridge of the linear score, as a share of the rows' total variance.
constexpr double direction_ridge = 0.03;
// Its cost is cubic in the coordinates.
constexpr Index max_direction_width = 1500;
// A fair sample shows this much evidence of a shift about once in forty times.
constexpr double min_shift_log_likelihood = 5;
// Ties, and the rounding of a distance, stay within the threshold.
constexpr double threshold_slack = 1e-3;

// The mean distance to the nearest landmarks, among those that `counts`(point, landmark).
template <class Counts>
std::vector<double> nearest_distances(const Matrix<float>& points, const Matrix<float>& landmarks,
                                      Counts counts) {
  std::vector<double> means(points.rows());
  visit_distances(points, landmarks, [&](Index i, std::span<float> distances) {
    Index n = 0;
    for (Index j = 0; j < landmarks.rows(); ++j) {
      if (counts(i, j)) distances[n++] = distances[j];
    }
    const std::span<float> nearest = distances.first(std::min(n, n_nearest));
    std::ranges::partial_sort(distances.first(n), nearest.end());
    for (const float squared : nearest)
      means[i] += std::sqrt(std::max(squared, 0.0F)) * ratio(1, std::ssize(nearest));
  });
  return means;
}

// Something for each label, and then for each of the other rows.
using Pooled = std::vector<double>;

double deviation_of(Pooled values) {
  center(values);
  return std::sqrt(squared_norm<double>(values) * ratio(1, std::ssize(values)));
}

struct Direction {
  std::vector<double> slopes;
  Pooled scores;
};

// The ridge regression of being unlabelled on the centred rows X: slopes = -(X'X + ridge)^-1 X'w,
// with the labels' weights w. A label's own score leaves its entity out of X'w.
std::optional<Direction> unlabeled_direction(const CoverageSample& sample) {
  const Index width = sample.labels.cols();
  if (width > max_direction_width) return std::nullopt;
  Matrix<double> rows = converted<double>(sample.labels.view());
  append_rows(converted<double>(sample.others.view()), rows);
  const std::vector<double> mean = mean_row(MatrixRows<double>(rows));
  for (Index i = 0; i < rows.rows(); ++i) axpy<double>(-1, mean, rows.row(i));
  Matrix<double> gram(width, width);
  syrk<double>(rows, Op::transpose, gram);
  const double ridge = direction_ridge * trace(gram);
  const std::optional<Cholesky> factor = Cholesky::factor(std::move(gram), ridge);
  if (!factor) return std::nullopt;

  const Index n_labels = sample.labels.rows();
  Matrix<double> solved = transposed<double>(rows.view().row_range(0, n_labels));
  factor->solve(solved);
  const Matrix<double> pulls = transposed<double>(solved.view());
  Direction direction{std::vector<double>(width), Pooled(rows.rows())};
  std::map<Index, std::vector<double>> of_entities;
  for (Index i = 0; i < n_labels; ++i) {
    axpy<double>(-sample.weights[i], pulls.row(i), direction.slopes);
    axpy<double>(sample.weights[i], pulls.row(i),
                 of_entities.try_emplace(sample.entities[i], width).first->second);
  }
  gemv(rows, Op::plain, direction.slopes, direction.scores);
  for (Index i = 0; i < n_labels; ++i)
    direction.scores[i] += dot<double>(rows.row(i), of_entities[sample.entities[i]]);
  const auto offset = dot<double>(mean, direction.slopes);
  for (double& score : direction.scores) score += offset;
  return direction;
}

// The shares of the labels, and of the other rows, that are more remote than some label.
struct Tail {
  double cut;
  double of_labels;
  double of_others;
};

std::vector<double> sorted_others(const CoverageSample& sample, const Pooled& scores) {
  std::vector<double> others(scores.begin() + sample.labels.rows(), scores.end());
  std::ranges::sort(others);
  return others;
}

// For each label of the more remote half.
std::vector<Tail> tails_of(const CoverageSample& sample, const Pooled& scores) {
  const Index n_labels = sample.labels.rows();
  const std::vector<double> others = sorted_others(sample, scores);
  const double total = sum(sample.weights);
  std::vector<Tail> tails;
  double beyond = 0;
  for (const Index i : largest_first(std::span(scores).first(n_labels))) {
    if (sample.weights[i] == 0 || beyond > 0.5) continue;
    const double cut = scores[i] + threshold_slack * std::abs(scores[i]);
    const Index n_beyond = others.end() - std::ranges::upper_bound(others, cut);
    tails.push_back({cut, beyond, ratio(n_beyond, std::ssize(others))});
    beyond += sample.weights[i] / total;
  }
  return tails;
}

// The strongest evidence, in any tail, that it holds more of the other rows (Berk and Jones 1979).
double shift_evidence(const CoverageSample& sample, const std::vector<Tail>& tails) {
  const auto n_labels = static_cast<double>(sample.n_entities);
  const auto n_others = static_cast<double>(sample.others.rows());
  double strongest = 0;
  for (const Tail& tail : tails) {
    if (tail.of_others <= tail.of_labels) continue;
    strongest = std::max(strongest, log_likelihood_ratio({tail.of_labels * n_labels, n_labels},
                                                         {tail.of_others * n_others, n_others}));
  }
  return strongest;
}

// Whether the labels' distances rank clearly above the other rows': the Mann-Whitney test.
bool rank_higher(const CoverageSample& sample, const Pooled& distances) {
  constexpr double min_z = 2;
  const Index n_labels = sample.labels.rows();
  const std::vector<double> others = sorted_others(sample, distances);
  double lead = 0;  // The chance that a label is the farther of a pair, less that of the reverse.
  for (Index i = 0; i < n_labels; ++i) {
    const auto [below, above] = std::equal_range(others.begin(), others.end(), distances[i]);
    lead += sample.weights[i] *
            ratio((below - others.begin()) - (others.end() - above), std::ssize(others));
  }
  const double variance = (ratio(1, sample.n_entities) + ratio(1, std::ssize(others))) / 3;
  return lead / sum(sample.weights) > min_z * std::sqrt(variance);
}

}  // namespace

std::vector<double> remoteness(const Coverage& coverage, const Matrix<float>& points) {
  std::vector<double> scores =
      nearest_distances(points, coverage.landmarks, [](Index, Index) { return true; });
  if (!coverage.slopes.empty())
    gemv(converted<double>(points.view()), Op::plain, coverage.slopes, scores, 1, 1);
  return scores;
}

CoverageFit fit_coverage(const CoverageSample& sample, Index max_landmarks, double tail) {
  const Index n_labels = sample.labels.rows();
  const std::vector<Index> marked = Random(0, Stream::coverage).sample(n_labels, max_landmarks);
  CoverageFit fit;
  Coverage& coverage = fit.coverage;
  coverage.landmarks = take(sample.labels, marked);
  Pooled scores = nearest_distances(sample.labels, coverage.landmarks, [&](Index i, Index j) {
    return sample.entities[i] != sample.entities[marked[j]];
  });
  std::ranges::copy(remoteness(coverage, sample.others), std::back_inserter(scores));
  coverage.threshold = (1 + threshold_slack) * quantile(scores, 1 - tail);
  coverage.margin = (1 + threshold_slack) * quantile(scores, 1 - tail - sample.marginal_share);

  if (!sample.others.empty() && sample.n_entities > 0) {
    fit.are_spread = rank_higher(sample, scores);
    // The distance and the linear score count alike.
    Pooled joint = scores;
    std::vector<double> slopes;
    if (auto direction = unlabeled_direction(sample)) {
      const double weight = deviation_of(scores) / (deviation_of(direction->scores) + 1e-300);
      axpy<double>(weight, direction->scores, joint);
      slopes = std::move(direction->slopes);
      scale_by(weight, slopes);
    }
    const std::vector<Tail> tails = tails_of(sample, joint);
    if (shift_evidence(sample, tails) > min_shift_log_likelihood) {
      // Less its deviation, the excess seldom peaks by chance among the rows that are covered.
      const Tail widest = std::ranges::max(tails, {}, [&](const Tail& at) {
        return at.of_others - at.of_labels -
               std::sqrt(at.of_labels * (1 - at.of_labels) * ratio(1, sample.n_entities));
      });
      fit.uncovered_share = (widest.of_others - widest.of_labels) / (1 - widest.of_labels);
      coverage.slopes = std::move(slopes);
      coverage.threshold = widest.cut;
      coverage.margin = fit.uncovered_share > max_uncovered_share ? tails.back().cut : widest.cut;
      scores = std::move(joint);
    }
  }
  for (const double score : std::span(scores).subspan(n_labels))
    fit.covers.push_back(coverage.cover_at(score));
  return fit;
}

}  // namespace ulmus

// Which rows the labels can speak for. The others are outliers.
#pragma once

#include <vector>

#include "ulmus/trust.hpp"

namespace ulmus {

// The share of rows like the labels that are outliers all the same, so that most rows of a new
// topic are.
inline constexpr double usual_outlier_share = 0.025;
// With more uncovered rows than this, no estimate is stated, and some rows are marginal.
inline constexpr double max_uncovered_share = 0.1;

// A row's remoteness is its mean distance to the three nearest landmarks, plus slopes . row.
struct Coverage {
  Matrix<float> landmarks{};  // Labelled rows. Without any, no row is an outlier.
  // For each coordinate: 1, or 0 if it does not count.
  std::vector<double> factors{};
  // The direction in which the unlabelled rows differ from the labels, if they do.
  std::vector<double> slopes{};
  // More remote rows are marginal, and outliers.
  double margin = 0;
  double threshold = 0;

  Cover cover_at(double remoteness) const {
    return remoteness <= margin      ? Cover::covered
           : remoteness <= threshold ? Cover::marginal
                                     : Cover::outlier;
  }
};

// The points must have been multiplied by the factors.
std::vector<double> remoteness(const Coverage& coverage, const Matrix<float>& points);

struct CoverageSample {
  Matrix<float> labels{};
  std::vector<Index> entities{};  // For each label.
  // In proportion to how many unlabelled rows each label would stand for, were they all covered. It
  // is 0 for a label that is no fair test.
  std::vector<double> weights{};
  Index n_entities = 0;    // Of the labels that are.
  Matrix<float> others{};  // Unlabelled rows.
  // The share of all rows, next to the outliers, that are marginal even in a fair sample.
  double marginal_share = 0;
};

struct CoverageFit {
  Coverage coverage{};
  std::vector<Cover> covers{};  // For each of the other rows.
  // The share of those rows that the labels clearly do not cover; 0 if they may be a fair sample.
  double uncovered_share = 0;
  // Whether the labels are clearly farther from each other than the other rows are from them.
  bool are_spread = false;
};

// Compares the other rows' remoteness with that of the labels, each without its entity. If clearly
// more of them are remote, the threshold is where the two differ most. Otherwise it marks the most
// remote `tail` of all rows.
CoverageFit fit_coverage(const CoverageSample& sample, Index max_landmarks, double tail);

}  // namespace ulmus

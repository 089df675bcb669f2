// Labels as the numbers that a network is fitted to, and its outputs judged against them.
#pragma once

#include "core/labels.hpp"
#include "core/row_source.hpp"
#include "features/statistics.hpp"
#include "learners/elm/network.hpp"

namespace ulmus {

// T: +1 for a row's class and -1 for the others, or a regression's values standardised. An
// unlabelled row is zeros.
class TargetRows final : public RowSource {
 public:
  // `known` statistics take the place of the values' own.
  explicit TargetRows(const Labels& labels, std::span<const ColumnStatistics> known = {});

  Index rows() const override { return labels_.rows(); }
  Index cols() const override { return n_outputs(labels_); }
  void read(Index row, std::span<double> out) const override;

  // The network whose outputs are in the labels' own units.
  Network network(HiddenLayer layer, Matrix<double> output, bool float64) const;

  // The mean squared error of `outputs` for `rows`. A class score beyond its target is no error.
  double loss(std::span<const Index> rows, const Matrix<double>& outputs) const;

 private:
  const Labels& labels_;
  std::vector<double> mean_;
  std::vector<double> deviation_;
};

// For each of `rows`, probability 1 for its class.
Matrix<double> one_hot(const Labels& labels, std::span<const Index> rows);

// The labelled rows that can be held out: those whose class has another.
std::vector<Index> testable_rows(const Labels& labels);

// Those rows, dealt into at most five folds.
std::vector<std::vector<Index>> inner_folds(const Labels& labels, std::uint64_t seed);

// The labelled rows for which another class is more likely than not, and 20 times as likely as
// their own.
std::vector<Index> contradicted_rows(const Labels& labels, const Matrix<double>& probabilities);

// W-ELM's weight for each class of these sizes.
std::vector<double> class_weights(ClassWeight scheme, std::span<const double> sizes);

// Multiplies the rows' weights by those.
void weigh_classes(ClassWeight scheme, Labels& labels);

// For outputs between -1 and +1, where nothing can be held out to fit a better one.
inline constexpr double usual_sharpness = 3;

}  // namespace ulmus

// The features of tabular data, whose columns have their own units, skews and outliers.
#pragma once

#include <span>
#include <vector>

#include "core/job.hpp"
#include "features/encoding.hpp"

namespace ulmus {

// A piecewise linear function of one of the encoded columns, constant beyond its ends.
struct TabularFeature {
  Index source = 0;
  std::vector<double> knots{};  // They are in rising order.
  std::vector<double> values{};
  double fill = 0;  // A missing cell gets this.

  double operator()(double x) const;
};

// The features are centred. First come the numbers' clipped z-scores, then the indicators of
// categories and of gaps, and last the normal scores of the numbers' ranks.
struct TabularMap {
  std::vector<TabularFeature> features{};
  // Only a fit knows these.
  Index n_z_scores = 0;
  Index n_ranks = 0;

  std::vector<Index> sources() const;
};

// Fits to all rows, labelled or not, but those of weight 0. `cells` have Categories::coded.
TabularMap fit_tabular_map(const Job& job, const EncodedRows& cells,
                           const std::vector<Column>& columns, std::span<const double> weights);

// Some rows through some features. All arguments must outlive it.
class TabularRows final : public RowSource {
 public:
  TabularRows(const RowSource& cells, std::span<const TabularFeature> features)
      : cells_(cells), features_(features) {}

  Index rows() const override { return cells_.rows(); }
  Index cols() const override { return std::ssize(features_); }
  void read(Index row, std::span<double> out) const override;

 private:
  const RowSource& cells_;
  std::span<const TabularFeature> features_;
};

}  // namespace ulmus

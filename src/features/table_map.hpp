// The features of a table, whose columns have their own units, skews and outliers.
#pragma once

#include <span>
#include <vector>

#include "core/job.hpp"
#include "features/encoding.hpp"

namespace ulmus {

// A piecewise linear function of one of the encoded columns, constant beyond its ends.
struct TableFeature {
  Index source = 0;
  std::vector<double> knots{};  // Rising.
  std::vector<double> values{};
  double fill = 0;  // For a missing cell.

  double operator()(double x) const;
};

// The features are centred. First come the numbers' clipped z-scores, then the indicators of
// categories and of gaps, and last the normal scores of the numbers' ranks.
struct TableMap {
  std::vector<TableFeature> features{};
  // Only a fit knows these.
  Index n_z_scores = 0;
  Index n_ranks = 0;

  std::vector<Index> sources() const;
};

// From all rows, labelled or not, but those of weight 0. `cells` have Categories::coded.
TableMap fit_table_map(const Job& job, const EncodedRows& cells, const std::vector<Column>& columns,
                       std::span<const double> weights);

// Some rows through some features. All arguments must outlive it.
class TableRows final : public RowSource {
 public:
  TableRows(const RowSource& cells, std::span<const TableFeature> features)
      : cells_(cells), features_(features) {}

  Index rows() const override { return cells_.rows(); }
  Index cols() const override { return std::ssize(features_); }
  void read(Index row, std::span<double> out) const override;

 private:
  const RowSource& cells_;
  std::span<const TableFeature> features_;
};

}  // namespace ulmus

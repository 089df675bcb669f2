// Rows as Samples with a model's own columns would hold them.
#pragma once

#include <vector>

#include "features/encoding.hpp"

namespace ulmus {

// The columns are in the fitted order, and categories have their fitted positions. A text or an
// image keeps its position in content(). Gaps, unseen categories and ignored columns are NaN.
class FittedCells final : public RowSource {
 public:
  // `samples` must outlive it.
  FittedCells(const Samples& samples, const std::vector<Column>& fitted);

  Index rows() const override { return samples_.rows(); }
  Index cols() const override { return std::ssize(positions_); }
  void read(Index row, std::span<double> out) const override;

  // The texts or images of a fitted column.
  const Content& content(Index column) const;

 private:
  const Samples& samples_;
  std::vector<Index> positions_;
  std::vector<Index> content_columns_;
  EncodedRows others_;
};

}  // namespace ulmus

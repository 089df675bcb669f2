// Columns to features, block by block.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/row_source.hpp"
#include "features/block.hpp"

namespace ulmus {

// For each feature of these columns, whether its block keeps its proportions. Throws past the limit
// on columns.
std::vector<bool> proportion_mask(const std::vector<Column>& columns);

// The number of features of these columns.
Index count_features(const std::vector<Column>& columns, Categories coding);

// `samples` encoded by the blocks of the columns `fitted`. Reading an infinite value throws.
class EncodedRows final : public RowSource {
 public:
  EncodedRows(const Samples& samples, const std::vector<Column>& fitted,
              Categories coding = Categories::one_hot);

  Index rows() const override { return samples_.rows(); }
  Index cols() const override { return n_features_; }
  void read(Index row, std::span<double> out) const override;
  bool is_sparse() const override;
  void read_entries(Index row, std::vector<Entry>& out) const override;

  // For each feature, the fitted column that it comes from.
  std::vector<Index> feature_columns() const;

  // Fills in a row as Samples with the fitted columns would hold it.
  void read_cells(Index row, std::span<double> cells) const;

  // A block, and where its run starts: among the fitted columns, the samples' and the features.
  struct PlacedBlock {
    std::unique_ptr<FeatureBlock> block;
    Index fitted;
    Index given;
    Index feature;
  };

 private:
  [[noreturn]] void fail_infinite(Index row, Index column) const;

  const Samples& samples_;
  std::vector<PlacedBlock> blocks_;
  Index n_features_ = 0;
  // One block of numbers covers all columns, so rows pass through, and sparse ones stay sparse.
  bool passes_through_ = false;
};

}  // namespace ulmus

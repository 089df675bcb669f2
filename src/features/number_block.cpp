#include <algorithm>
#include <memory>
#include <span>

#include "features/block.hpp"

namespace ulmus {
namespace {

class NumberBlock final : public FeatureBlock {
 public:
  explicit NumberBlock(Index n_columns) : n_columns_(n_columns) {}

  Index n_columns() const override { return n_columns_; }
  Index n_features() const override { return n_columns_; }

  void encode(std::span<const double> cells, std::span<double> features) const override {
    std::ranges::copy(cells, features.begin());
  }
  void decode(std::span<const double> features, std::span<double> cells) const override {
    std::ranges::copy(features, cells.begin());
  }

 private:
  Index n_columns_;
};

}  // namespace

std::unique_ptr<FeatureBlock> number_block(Index n_columns) {
  return std::make_unique<NumberBlock>(n_columns);
}

}  // namespace ulmus

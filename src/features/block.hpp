#pragma once

#include <memory>
#include <span>

#include "ulmus/samples.hpp"

namespace ulmus {

// Turns the cells of one column, or of a run of like columns, into features. Cells are numbers as
// Samples holds them.
class FeatureBlock {
 public:
  virtual ~FeatureBlock() = default;

  virtual Index n_columns() const { return 1; }
  virtual Index n_features() const = 0;
  // The block's scaling: one-hot features and embeddings are only centred, and others are
  // standardised.
  virtual bool keeps_proportions() const { return false; }

  // A missing feature is NaN, which the scaling fills in.
  virtual void encode(std::span<const double> cells, std::span<double> features) const = 0;
  // Cells of the fitted columns that have these features.
  virtual void decode(std::span<const double> features, std::span<double> cells) const = 0;
};

// There is a block for each ColumnKind. `fitted` is the column as the model saved it, and `given`
// as the rows at hand have it. make_block() in encoding.cpp lists them.

// The numbers as they are.
std::unique_ptr<FeatureBlock> number_block(Index n_columns);

enum class Categories {
  one_hot,  // A feature of 0 or 1 for each fitted category. A missing or unseen one is all zeros.
  coded,    // One feature: the position among the fitted categories, or else NaN.
};
std::unique_ptr<FeatureBlock> category_block(const Column& fitted, const Column& given,
                                             Categories coding);

// The weekday from 0 for Monday, the hour, the month, and the time itself for a trend.
std::unique_ptr<FeatureBlock> date_block();

// The features of a text or an image, as content_map.hpp has them.
std::unique_ptr<FeatureBlock> content_block(const Column& fitted, const Column& given);

}  // namespace ulmus

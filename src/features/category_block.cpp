#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "features/block.hpp"
#include "schema/columns/categories.hpp"

namespace ulmus {
namespace {

using Offsets = std::vector<std::pair<double, std::int32_t>>;

// The value that stands for each of the fitted categories in the column `given`, and the
// category's position. They are sorted by value.
Offsets category_offsets(const Column& fitted, const Column& given) {
  std::vector<double> values = all_indices<double>(std::ssize(given.categories));
  std::vector<std::string> names = given.categories;
  for (const std::string& name : fitted.categories) {
    const std::optional<double> value = parse_double(name);
    if (given.kind == ColumnKind::category || !value || !std::isfinite(*value)) continue;
    values.push_back(*value);
    names.push_back(number_text(*value));
  }
  const std::vector<Index> positions = match_categories(fitted.categories, names);
  Offsets offsets;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (positions[k] >= 0) offsets.emplace_back(values[k], positions[k]);
  }
  std::ranges::sort(offsets);
  return offsets;
}

std::optional<std::int32_t> offset_of_cell(const Offsets& offsets, double cell) {
  // Usually the cells are positions in the list.
  if (cell >= 0 && cell < static_cast<double>(offsets.size())) {
    if (const auto [code, offset] = offsets[static_cast<std::size_t>(cell)]; code == cell)
      return offset;
  }
  const auto found = std::ranges::lower_bound(offsets, std::pair(cell, 0));
  if (found == offsets.end() || found->first != cell) return std::nullopt;
  return found->second;
}

class CategoryCodeBlock final : public FeatureBlock {
 public:
  explicit CategoryCodeBlock(Offsets offsets) : offsets_(std::move(offsets)) {}

  Index n_features() const override { return 1; }

  void encode(std::span<const double> cells, std::span<double> features) const override {
    const std::optional<std::int32_t> offset = offset_of_cell(offsets_, cells[0]);
    features[0] = offset ? *offset : not_a_number;
  }
  void decode(std::span<const double> features, std::span<double> cells) const override {
    cells[0] = features[0];
  }

 private:
  Offsets offsets_;
};

class CategoryBlock final : public FeatureBlock {
 public:
  CategoryBlock(const Column& fitted, const Column& given)
      : n_categories_(std::ssize(fitted.categories)), offsets_(category_offsets(fitted, given)) {}

  Index n_features() const override { return n_categories_; }
  bool keeps_proportions() const override { return true; }

  void encode(std::span<const double> cells, std::span<double> features) const override {
    std::ranges::fill(features, 0);
    if (const auto offset = offset_of_cell(offsets_, cells[0])) features[*offset] = 1;
  }
  void decode(std::span<const double> features, std::span<double> cells) const override {
    const auto hot = std::ranges::find(features, 1);
    cells[0] = hot == features.end() ? not_a_number : static_cast<double>(hot - features.begin());
  }

 private:
  Index n_categories_;
  Offsets offsets_;
};

}  // namespace

std::unique_ptr<FeatureBlock> category_block(const Column& fitted, const Column& given,
                                             Categories coding) {
  if (coding == Categories::coded)
    return std::make_unique<CategoryCodeBlock>(category_offsets(fitted, given));
  return std::make_unique<CategoryBlock>(fitted, given);
}

}  // namespace ulmus

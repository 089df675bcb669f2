#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "features/block.hpp"
#include "features/content_map.hpp"

namespace ulmus {
namespace {

class ContentBlock final : public FeatureBlock {
 public:
  ContentBlock(const Column& fitted, const std::shared_ptr<const Content>& given)
      : map_(fitted.content_map), features_(map_->features) {
    if (given == map_->fitted_to) return;
    if (given) computed_ = content_features(*map_, fitted, *given);
    features_ = computed_;
  }

  Index n_features() const override { return map_->width(); }
  bool keeps_proportions() const override { return true; }

  void encode(std::span<const double> cells, std::span<double> features) const override {
    if (cells[0] >= 0 && cells[0] < static_cast<double>(features_.rows())) {
      std::ranges::copy(features_.row(std::lround(cells[0])), features.begin());
    } else {
      std::ranges::fill(features, not_a_number);
    }
  }
  // An embedding does not tell its text. Only fits in parts decode, and they take no such column.
  void decode(std::span<const double> /*features*/, std::span<double> cells) const override {
    cells[0] = not_a_number;
  }

 private:
  std::shared_ptr<const ContentMap> map_;
  Matrix<float> computed_;
  MatrixView<const float> features_;
};

}  // namespace

std::unique_ptr<FeatureBlock> content_block(const Column& fitted, const Column& given) {
  if (!fitted.content_map) fail("the column {} has not been fitted", shown(fitted.name));
  const ContentMap& map = *fitted.content_map;
  const bool is_embedded = map.encoder_width > 0 && given.content && !given.content->cells.empty();
  if (given.kind != fitted.kind ||
      (is_embedded && (given.fingerprint != fitted.fingerprint ||
                       given.content->embeddings.cols() != map.encoder_width))) {
    fail("the column {} must be read as the model's was, from texts or images and with its encoder",
         shown(fitted.name));
  }
  return std::make_unique<ContentBlock>(fitted, given.content);
}

}  // namespace ulmus

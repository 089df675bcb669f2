// From texts or images to features: the encoder's embedding at length 1, and then a text's n-grams.
#pragma once

#include <memory>
#include <vector>

#include "core/content.hpp"
#include "core/job.hpp"
#include "features/ngrams.hpp"

namespace ulmus {

struct ContentMap {
  Index encoder_width = 0;
  std::shared_ptr<const Ngrams> ngrams = std::make_shared<const Ngrams>();
  // The length of the n-grams' part.
  double ngram_weight = 1;
  // A fit keeps its content and each cell's features here, so that they are computed once.
  std::shared_ptr<const Content> fitted_to{};
  Matrix<float> features{};

  Index width() const { return encoder_width + ngrams->directions.cols(); }
};

// Cells x features.
Matrix<float> content_features(const ContentMap& map, const Column& fitted, const Content& content);

// A text that is in no row, such as a query, embedded as those of `content` were.
Content typed_content(const Context& context, const Content& content, const std::string& text);

// The samples' columns, with a map fitted to each that has texts or images.
std::vector<Column> with_content_maps(const Job& job, const Samples& samples);

// The columns as a model keeps them, without any text or embedding.
std::vector<Column> without_contents(std::vector<Column> columns);

}  // namespace ulmus

// A column's texts, each without one of its words.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/content.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

// Adds a cell and its embedding. Returns its position.
double add_cell(std::string cell, std::span<const float> embedding, Content& content);

class WordRemover {
 public:
  // Encodes each word of the `cells` once. `content` must outlive it.
  WordRemover(const Context& context, const Content& content,
              std::span<const std::uint64_t> boilerplate, std::span<const Index> cells);

  // The first of a cell's different words, without the punctuation around them.
  std::vector<std::string> words_of(Index cell) const;

  // Adds the cell without `word` to `variants`, and returns its position; NaN if nothing is left.
  // Its n-grams are exact. Encoding it would cost a pass for each word of each text, so the word's
  // own direction is taken out of the cell's embedding instead. Both are seen from the embedding of
  // a text without words, as some encoders keep all texts within a narrow cone.
  double add_without(Index cell, const std::string& word, Content& variants) const;

 private:
  const Content& content_;
  std::span<const std::uint64_t> boilerplate_;  // Its words are no reasons.
  std::unordered_map<std::string, Index> positions_;
  Matrix<float> embeddings_;
  std::vector<double> origin_;
};

}  // namespace ulmus

// Latent semantic analysis of words and character n-grams. It needs no dictionary, and suits any
// script.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/row_source.hpp"
#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

// Whole words have the upper half.
inline constexpr std::int32_t ngram_buckets = 1 << 21;

// The hash bucket of each n-gram of the case-folded words: three or four characters, counting a
// blank at each end of a word. A Chinese, Japanese or Korean character counts twice, and is also an
// n-gram by itself. So is each whole word. Saved models depend on all of this.
std::vector<std::int32_t> hashed_ngrams(std::string_view text);

// A text is the sum over its n-grams of (1 + log count) times their row of `directions`.
struct Ngrams {
  std::vector<std::int32_t> buckets{};
  Matrix<float> directions{};
};

// The principal components of the texts' TF-IDF vectors, times the inverse document frequencies.
Ngrams fit_ngrams(const Context& context, std::span<const std::string_view> texts,
                  std::uint64_t seed);

// Each text's vector at length 1, or zeros if none of its n-grams is known.
void embed_ngrams(const Ngrams& ngrams, std::span<const std::string> texts, MatrixView<float> out);

// The TF-IDF vectors of texts' case-folded words and pairs of words, hashed. Even a word that one
// text alone has is kept, as a search may be for just that.
class WordVectors {
 public:
  explicit WordVectors(std::span<const std::string> texts);

  Index width() const { return std::ssize(rarity_); }
  // The vector of one of the texts, at length 1.
  std::span<const Entry> operator[](Index text) const { return rows_[text]; }
  // That of any other, from the words that those have.
  std::vector<Entry> of(std::string_view text) const;

 private:
  std::vector<std::int32_t> positions_;  // For each bucket, or -1.
  std::vector<double> rarity_;
  std::vector<std::vector<Entry>> rows_;
};

}  // namespace ulmus

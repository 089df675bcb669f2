#include "features/ngrams.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "features/components.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

constexpr std::int32_t first_word_bucket = ngram_buckets / 2;
// The start of a long text tells its topic.
constexpr std::size_t max_text_bytes = 16'384;
constexpr std::size_t max_word_bytes = 24;
// The commonest n-grams are kept. Each takes a row of the saved model.
constexpr Index max_ngrams = 16'384;
constexpr Index ngram_components = 128;
// The fit takes about this much text, and at least this many texts.
constexpr Index sampled_bytes = 2'000'000;
constexpr Index min_sampled_texts = 1000;

// From U+3000, where East Asian scripts begin, the first byte in UTF-8 is 0xE3 or more.
Index character_width(char first_byte) {
  return static_cast<unsigned char>(first_byte) >= 0xE3U ? 2 : 1;
}

void add_word_ngrams(std::string_view word, std::vector<std::int32_t>& buckets) {
  for (std::size_t start = 0; start < word.size(); ++start) {
    if (continues_character(word[start])) continue;
    std::uint64_t hash = 0;
    Index width = 0;
    for (std::size_t end = start; end < word.size();) {
      const Index last_width = character_width(word[end]);
      if ((width += last_width) > 4) break;
      do {
        hash = hash * 257 + static_cast<unsigned char>(word[end]);
      } while (++end < word.size() && continues_character(word[end]));
      if (width >= 3 || last_width == 2)
        buckets.push_back(static_cast<std::int32_t>(mix_bits(hash) % first_word_bucket));
    }
  }
}

// For each bucket, its position among `buckets`, or -1.
std::vector<std::int32_t> bucket_positions(const std::vector<std::int32_t>& buckets) {
  std::vector<std::int32_t> positions(ngram_buckets, -1);
  for (std::int32_t k = 0; k < std::ssize(buckets); ++k) positions[buckets[k]] = k;
  return positions;
}

// 1 + log(count) for each bucket that occurs. `counts` has a zero for each, and is left so.
std::vector<Entry> log_counts(std::span<const std::int32_t> buckets,
                              std::span<std::int32_t> counts) {
  std::vector<Entry> entries;
  for (const std::int32_t bucket : buckets) {
    if (counts[bucket]++ == 0) entries.push_back({bucket, 1});
  }
  for (Entry& entry : entries) {
    if (counts[entry.column] > 1) entry.value += std::log(counts[entry.column]);
    counts[entry.column] = 0;
  }
  return entries;
}

std::vector<Entry> known_counts(std::vector<std::int32_t> buckets,
                                std::span<const std::int32_t> positions,
                                std::span<std::int32_t> counts) {
  for (std::int32_t& bucket : buckets) bucket = positions[bucket];
  std::erase(buckets, -1);
  return log_counts(buckets, counts);
}

// The inverse document frequency of what `n_having` of the texts have.
double rarity_of(Index n_having, Index n_texts) {
  return 1 + std::log(ratio(n_texts + 1, n_having + 1));
}

// Multiplies the entries by their rarity, and scales them to length 1.
void weigh_by_rarity(std::span<const double> rarity, std::vector<Entry>& entries) {
  double squares = 0;
  for (Entry& entry : entries) squares += square(entry.value *= rarity[entry.column]);
  for (Entry& entry : entries) entry.value /= std::sqrt(squares);
}

// The bucket of each word, and of each pair of neighbours. A run too long for a word is of a script
// that has no blanks, and gives its character n-grams instead.
std::vector<std::int32_t> hashed_words(std::string_view text) {
  const std::string lower = folded(first_bytes(text, max_text_bytes));
  std::vector<std::int32_t> buckets;
  std::uint64_t previous = 0;
  for (const std::string_view run : words(lower)) {
    const std::string_view word = bare_word(run);
    if (word.size() > max_word_bytes) add_word_ngrams(word, buckets);
    if (word.empty() || word.size() > max_word_bytes) continue;
    const std::uint64_t hash = stable_hash(word);
    buckets.push_back(static_cast<std::int32_t>(hash % ngram_buckets));
    if (previous != 0)
      buckets.push_back(static_cast<std::int32_t>((mix_bits(previous) + hash) % ngram_buckets));
    previous = hash;
  }
  return buckets;
}

class SparseTexts final : public RowSource {
 public:
  SparseTexts(const std::vector<std::vector<Entry>>& rows, Index cols) : rows_(rows), cols_(cols) {}
  Index rows() const override { return std::ssize(rows_); }
  Index cols() const override { return cols_; }
  bool is_sparse() const override { return true; }
  void read_entries(Index row, std::vector<Entry>& out) const override { out = rows_[row]; }
  void read(Index row, std::span<double> out) const override {
    std::ranges::fill(out, 0);
    for (const auto [column, value] : rows_[row]) out[column] = value;
  }

 private:
  const std::vector<std::vector<Entry>>& rows_;
  Index cols_;
};

std::vector<Index> sampled_texts(std::span<const std::string_view> texts, std::uint64_t seed) {
  Index bytes = 1;
  for (const std::string_view text : texts) bytes += std::ssize(text.substr(0, max_text_bytes));
  const Index count = std::max(std::ssize(texts) * sampled_bytes / bytes, min_sampled_texts);
  return Random(seed, Stream::samples).sample(std::ssize(texts), count);
}

// The commonest buckets. One that a single text has relates it to no other.
std::vector<std::int32_t> commonest_buckets(const std::vector<std::int32_t>& n_texts) {
  const std::int32_t min_texts = std::clamp(std::ranges::max(n_texts), 1, 2);
  std::vector<std::int32_t> buckets;
  for (std::int32_t bucket = 0; bucket < ngram_buckets; ++bucket) {
    if (n_texts[bucket] >= min_texts) buckets.push_back(bucket);
  }
  std::ranges::stable_sort(buckets, std::greater(), [&](std::int32_t k) { return n_texts[k]; });
  buckets.resize(std::min(std::ssize(buckets), max_ngrams));
  return buckets;
}

}  // namespace

std::vector<std::int32_t> hashed_ngrams(std::string_view text) {
  const std::string lower = folded(first_bytes(text, max_text_bytes));
  std::vector<std::int32_t> buckets;
  buckets.reserve(2 * lower.size());
  std::string padded;
  for (const std::string_view word : words(lower)) {
    add_word_ngrams(padded.assign(" ").append(word).append(" "), buckets);
    buckets.push_back(first_word_bucket +
                      static_cast<std::int32_t>(stable_hash(bare_word(word)) % first_word_bucket));
  }
  return buckets;
}

Ngrams fit_ngrams(const Context& context, std::span<const std::string_view> texts,
                  std::uint64_t seed) {
  const std::vector<Index> sample = sampled_texts(texts, seed);
  std::vector<std::vector<Entry>> rows;
  std::vector<std::int32_t> counts(ngram_buckets);
  std::vector<std::int32_t> n_texts(ngram_buckets);
  for (const Index k : sample) {
    for (const Entry& entry : rows.emplace_back(log_counts(hashed_ngrams(texts[k]), counts)))
      ++n_texts[entry.column];
  }
  Ngrams ngrams{commonest_buckets(n_texts)};
  const Index width = std::ssize(ngrams.buckets);
  if (width == 0) return ngrams;

  const std::vector<double> rarity = transformed(ngrams.buckets, [&](std::int32_t bucket) {
    return rarity_of(n_texts[bucket], std::ssize(rows));
  });
  const std::vector<std::int32_t> positions = bucket_positions(ngrams.buckets);
  for (std::vector<Entry>& row : rows) {
    std::erase_if(row, [&](const Entry& entry) { return positions[entry.column] < 0; });
    for (Entry& entry : row) entry.column = positions[entry.column];
    weigh_by_rarity(rarity, row);
  }
  const Index count = std::min({ngram_components, width, std::ssize(rows)});
  ngrams.directions = fit_components(context, SparseTexts(rows, width), {}, count, seed).directions;
  for (Index k = 0; k < width; ++k) {
    for (float& value : ngrams.directions.row(k)) value *= static_cast<float>(rarity[k]);
  }
  return ngrams;
}

void embed_ngrams(const Ngrams& ngrams, std::span<const std::string> texts, MatrixView<float> out) {
  const std::vector<std::int32_t> positions = bucket_positions(ngrams.buckets);
  parallel_chunks(std::ssize(texts), 256, [&](Index first, Index count) {
    std::vector<std::int32_t> counts(ngrams.buckets.size());
    std::vector<double> unit(out.cols());
    for (Index i = first; i < first + count; ++i) {
      std::ranges::fill(out.row(i), 0);
      for (const auto [k, weight] : known_counts(hashed_ngrams(texts[i]), positions, counts))
        axpy<float>(weight, ngrams.directions.row(k), out.row(i));
      std::ranges::copy(out.row(i), unit.begin());
      normalize(unit);
      std::ranges::copy(unit, out.row(i).begin());
    }
  });
}

WordVectors::WordVectors(std::span<const std::string> texts) : positions_(ngram_buckets, -1) {
  std::vector<std::int32_t> counts(ngram_buckets);
  std::vector<Index> n_having;
  for (const std::string& text : texts) {
    for (Entry& entry : rows_.emplace_back(log_counts(hashed_words(text), counts))) {
      std::int32_t& position = positions_[entry.column];
      if (position < 0) {
        position = static_cast<std::int32_t>(n_having.size());
        n_having.push_back(0);
      }
      ++n_having[entry.column = position];
    }
  }
  rarity_ = transformed(n_having, [&](Index n) { return rarity_of(n, std::ssize(texts)); });
  for (std::vector<Entry>& row : rows_) weigh_by_rarity(rarity_, row);
}

std::vector<Entry> WordVectors::of(std::string_view text) const {
  std::vector<std::int32_t> counts(rarity_.size());
  std::vector<Entry> entries = known_counts(hashed_words(text), positions_, counts);
  weigh_by_rarity(rarity_, entries);
  return entries;
}

}  // namespace ulmus

#include "explain/words.hpp"

#include <algorithm>
#include <set>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "schema/columns/boilerplate.hpp"

namespace ulmus {
namespace {

// The start of a long text tells its topic.
constexpr std::size_t max_explained_words = 100;

// The encoder's output for this text is what all texts share.
constexpr const char* wordless_text = ".";

std::vector<double> at_length_one(std::span<const float> embedding) {
  std::vector<double> unit(embedding.begin(), embedding.end());
  normalize(unit);
  return unit;
}

}  // namespace

double add_cell(std::string cell, std::span<const float> embedding, Content& content) {
  const Index position = std::ssize(content.cells);
  content.cells.push_back(std::move(cell));
  content.embeddings.reshape(position + 1, std::ssize(embedding));
  std::ranges::copy(embedding, content.embeddings.row(position).begin());
  return static_cast<double>(position);
}

WordRemover::WordRemover(const Context& context, const Content& content,
                         std::span<const std::uint64_t> boilerplate, std::span<const Index> cells)
    : content_(content), boilerplate_(boilerplate) {
  if (!content.encode) return;
  std::vector<std::string> vocabulary;
  for (const Index cell : cells) {
    for (const std::string& word : words_of(cell)) {
      if (positions_.emplace(word, vocabulary.size()).second) vocabulary.push_back(word);
    }
  }
  if (vocabulary.empty()) return;
  vocabulary.emplace_back(wordless_text);
  embeddings_ = content.encode(context, vocabulary);
  origin_ = at_length_one(embeddings_.row(embeddings_.rows() - 1));
}

std::vector<std::string> WordRemover::words_of(Index cell) const {
  std::vector<std::string> found;
  std::set<std::string> keys{""};
  const std::string text = without_boilerplate(content_.cells[cell], boilerplate_);
  for (const std::string_view word : words(text)) {
    if (keys.insert(folded(bare_word(word))).second) found.emplace_back(bare_word(word));
    if (found.size() == max_explained_words) break;
  }
  return found;
}

double WordRemover::add_without(Index cell, const std::string& word, Content& variants) const {
  const std::string key = folded(word);
  std::string rest;
  const std::string text = without_boilerplate(content_.cells[cell], boilerplate_);
  for (const std::string_view other : words(text)) {
    if (folded(bare_word(other)) != key) rest.append(other).append(" ");
  }
  if (rest.empty()) return not_a_number;
  std::vector<float> embedding(content_.embeddings.cols());
  if (!embeddings_.empty()) {
    std::vector<double> whole = at_length_one(content_.embeddings.row(cell));
    std::vector<double> direction = at_length_one(embeddings_.row(positions_.at(word)));
    axpy<double>(-1, origin_, direction);
    const double along = dot<double>(whole, direction) - dot<double>(origin_, direction);
    axpy<double>(-along / std::max(squared_norm<double>(direction), 1e-30), direction, whole);
    std::ranges::copy(whole, embedding.begin());
  }
  return add_cell(std::move(rest), embedding, variants);
}

}  // namespace ulmus

#include "schema/columns/boilerplate.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

constexpr Index max_surveyed_texts = 2000;
constexpr Index min_recurrences = 5;
constexpr double min_recurring_share = 0.01;
constexpr double min_dropped_share = 0.1;
// A greeting has fewer words.
constexpr std::size_t min_statement_words = 4;
constexpr double min_opened_share = 2.0 / 3;

bool ends_sentence(std::string_view text) {
  constexpr std::array<std::string_view, 9> ends{"\n", ". ", "! ", "? ", "。",
                                                 "！", "？", "؟ ", "। "};
  return std::ranges::any_of(ends, [text](std::string_view end) { return text.ends_with(end); });
}

std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  for (std::size_t start = 0, end = 1; end <= text.size(); ++end) {
    const std::string_view sentence = text.substr(start, end - start);
    if (end < text.size() && !ends_sentence(sentence)) continue;
    if (!trimmed(sentence).empty()) sentences.push_back(trimmed(sentence));
    start = end;
  }
  return sentences;
}

std::uint64_t sentence_hash(std::string_view sentence) {
  std::string key = folded(sentence);
  std::erase_if(key, [](char c) { return c == ' ' || c == '\t' || (c >= '0' && c <= '9'); });
  return stable_hash(key);
}

// The folded words, with a blank on either side of each.
std::string spaced_words(std::string_view text) {
  const std::string lower = folded(text);
  std::string spaced = " ";
  for (const std::string_view word : words(lower)) spaced.append(bare_word(word)).append(" ");
  return spaced;
}

struct Sentence {
  std::string_view text;
  Index n_texts = 0;
  Index n_with_rare = 0;  // Of those texts, the ones that also have a sentence which is rare.
};

using Sentences = std::unordered_map<std::uint64_t, Sentence>;

// The hashes of those that recur, mostly in texts that have something of their own to say.
std::vector<std::uint64_t> recurring_hashes(std::span<const std::string> texts,
                                            const std::vector<Index>& surveyed,
                                            Sentences& sentences) {
  std::vector<std::set<std::uint64_t>> of_texts;
  for (const Index k : surveyed) {
    std::set<std::uint64_t>& hashes = of_texts.emplace_back();
    for (const std::string_view sentence : sentences_of(texts[k])) {
      if (const auto [hash, is_new] = hashes.insert(sentence_hash(sentence)); is_new)
        ++sentences.try_emplace(*hash, Sentence{sentence}).first->second.n_texts;
    }
  }
  const auto recurs = [&](std::uint64_t hash) {
    const Index n_texts = sentences.at(hash).n_texts;
    return n_texts >= min_recurrences &&
           ratio(n_texts, std::ssize(surveyed)) >= min_recurring_share;
  };
  for (const std::set<std::uint64_t>& hashes : of_texts) {
    if (std::ranges::all_of(hashes, recurs)) continue;
    for (const std::uint64_t hash : hashes) ++sentences.at(hash).n_with_rare;
  }
  std::vector<std::uint64_t> found;
  for (const auto& [hash, sentence] : sentences) {
    if (recurs(hash) && 2 * sentence.n_with_rare > sentence.n_texts) found.push_back(hash);
  }
  std::ranges::sort(found);
  return found;
}

// The hash of a text's first sentence, if that is one of `hashes` and makes a statement.
std::optional<std::uint64_t> opening_of(std::string_view text,
                                        std::span<const std::uint64_t> hashes) {
  const std::vector<std::string_view> sentences = sentences_of(text);
  if (sentences.empty() || words(sentences[0]).size() < min_statement_words) return std::nullopt;
  const std::uint64_t hash = sentence_hash(sentences[0]);
  return std::ranges::binary_search(hashes, hash) ? std::optional(hash) : std::nullopt;
}

using OpeningCounts = std::map<std::uint64_t, Index>;

OpeningCounts count_openings(std::span<const std::string> texts,
                             std::span<const std::uint64_t> hashes) {
  OpeningCounts counts;
  for (const std::string& text : texts) {
    if (const std::optional<std::uint64_t> hash = opening_of(text, hashes)) ++counts[*hash];
  }
  return counts;
}

// The `n_classes` commonest openings, if they open most texts. Templates then tell the classes.
std::set<std::uint64_t> templates_of(std::span<const std::string> texts,
                                     std::span<const std::uint64_t> hashes, Index n_classes) {
  if (n_classes < 2 || hashes.empty()) return {};
  const OpeningCounts counts = count_openings(texts, hashes);
  if (std::ssize(counts) < n_classes) return {};
  std::vector<std::pair<std::uint64_t, Index>> commonest(counts.begin(), counts.end());
  std::ranges::stable_sort(commonest, std::greater(), [](auto entry) { return entry.second; });
  std::set<std::uint64_t> templates;
  Index n_opened = 0;
  for (const auto& [hash, count] : std::span(commonest).first(n_classes)) {
    templates.insert(hash);
    n_opened += count;
  }
  return ratio(n_opened, std::ssize(texts)) >= min_opened_share ? templates
                                                                : std::set<std::uint64_t>();
}

}  // namespace

bool openings_tell_apart(std::span<const std::string> examples, std::span<const std::string> texts,
                         std::span<const std::uint64_t> hashes) {
  const OpeningCounts of_examples = count_openings(examples, hashes);
  return std::ranges::count_if(templates_of(texts, hashes, std::ssize(examples)),
                               [&](std::uint64_t hash) { return of_examples.contains(hash); }) ==
         std::ssize(examples);
}

Boilerplate find_boilerplate(std::span<const std::string> texts,
                             std::span<const std::string> names) {
  const std::vector<Index> surveyed =
      Random(0, Stream::samples).sample(std::ssize(texts), max_surveyed_texts);
  Sentences sentences;
  Boilerplate boilerplate{recurring_hashes(texts, surveyed, sentences)};
  const std::set<std::uint64_t> templates =
      templates_of(texts, boilerplate.hashes, std::ssize(names));
  std::erase_if(boilerplate.hashes, [&](std::uint64_t hash) {
    const std::string sentence = spaced_words(sentences.at(hash).text);
    return templates.contains(hash) || std::ranges::any_of(names, [&](const std::string& name) {
             return sentence.find(spaced_words(name)) != std::string::npos;
           });
  });
  if (boilerplate.hashes.empty()) return {};
  double kept = 0;
  for (const Index k : surveyed) {
    kept += ratio(std::ssize(without_boilerplate(texts[k], boilerplate.hashes)) + 1,
                  std::ssize(texts[k]) + 1);
  }
  if (kept * ratio(1, std::ssize(surveyed)) > 1 - min_dropped_share) return {};
  const auto bytes_in_all = [&](std::uint64_t hash) {
    return sentences.at(hash).n_texts * std::ssize(sentences.at(hash).text);
  };
  boilerplate.example = sentences.at(std::ranges::max(boilerplate.hashes, {}, bytes_in_all)).text;
  return boilerplate;
}

std::string without_boilerplate(std::string_view text, std::span<const std::uint64_t> hashes) {
  if (hashes.empty()) return std::string(text);
  std::string kept;
  for (const std::string_view sentence : sentences_of(text)) {
    if (!std::ranges::binary_search(hashes, sentence_hash(sentence)))
      kept.append(kept.empty() ? "" : " ").append(sentence);
  }
  return kept.empty() ? std::string(text) : kept;
}

std::vector<std::string> without_boilerplate(std::span<const std::string> texts,
                                             std::span<const std::uint64_t> hashes) {
  std::vector<std::string> kept(texts.size());
  parallel_each(std::ssize(texts), 1024,
                [&](Index k) { kept[k] = without_boilerplate(texts[k], hashes); });
  return kept;
}

}  // namespace ulmus

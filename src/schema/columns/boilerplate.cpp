#include "schema/columns/boilerplate.hpp"

#include <algorithm>
#include <array>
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

struct Recurrence {
  std::string_view sentence;
  Index n_texts = 0;
  Index last_text = -1;
};

}  // namespace

Boilerplate find_boilerplate(std::span<const std::string> texts) {
  const std::vector<Index> surveyed =
      Random(0, Stream::samples).sample(std::ssize(texts), max_surveyed_texts);
  std::unordered_map<std::uint64_t, Recurrence> recurrences;
  for (const Index k : surveyed) {
    for (const std::string_view sentence : sentences_of(texts[k])) {
      Recurrence& found = recurrences.try_emplace(sentence_hash(sentence), sentence).first->second;
      if (std::exchange(found.last_text, k) != k) ++found.n_texts;
    }
  }
  Boilerplate boilerplate;
  for (const auto& [hash, found] : recurrences) {
    if (found.n_texts >= min_recurrences &&
        ratio(found.n_texts, std::ssize(surveyed)) >= min_recurring_share) {
      boilerplate.hashes.push_back(hash);
    }
  }
  if (boilerplate.hashes.empty()) return {};
  std::ranges::sort(boilerplate.hashes);
  double kept = 0;
  for (const Index k : surveyed) {
    kept += ratio(std::ssize(without_boilerplate(texts[k], boilerplate.hashes)) + 1,
                  std::ssize(texts[k]) + 1);
  }
  if (kept * ratio(1, std::ssize(surveyed)) > 1 - min_dropped_share) return {};
  const auto bytes_in_all = [&](std::uint64_t hash) {
    return recurrences.at(hash).n_texts * std::ssize(recurrences.at(hash).sentence);
  };
  boilerplate.example =
      recurrences.at(std::ranges::max(boilerplate.hashes, {}, bytes_in_all)).sentence;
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

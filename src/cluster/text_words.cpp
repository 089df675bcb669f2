#include "cluster/text_words.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "core/text.hpp"

namespace ulmus {
namespace {

// The start of a long text tells its topic.
constexpr std::size_t max_keyword_bytes = 2000;

enum class Glyph { letter, unspaced, other };

// Removes the first character of `text`. Marks count as letters, as Indic vowels are marks.
Glyph take_glyph(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &code);
  text.remove_prefix(std::max<Index>(length, 1));
  const utf8proc_category_t category = utf8proc_category(code);
  if (length < 1 || category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ME)
    return Glyph::other;
  return code >= 0x3040 && code <= 0x9FFF ? Glyph::unspaced : Glyph::letter;
}

// Adds a run without blanks: its pairs of unspaced characters, or else itself if it has a letter.
void add_run(std::string_view run, std::set<std::string>& found) {
  bool has_letter = false;
  bool has_unspaced = false;
  const char* previous = nullptr;
  for (std::string_view rest = run; !rest.empty();) {
    const char* start = rest.data();
    const Glyph glyph = take_glyph(rest);
    if (glyph == Glyph::unspaced && previous != nullptr) found.emplace(previous, rest.data());
    previous = glyph == Glyph::unspaced ? start : nullptr;
    has_letter = has_letter || glyph == Glyph::letter;
    has_unspaced = has_unspaced || glyph == Glyph::unspaced;
  }
  if (has_letter && !has_unspaced) found.emplace(bare_word(run));
}

}  // namespace

std::set<std::string> distinct_words(std::string_view text) {
  std::set<std::string> found;
  const std::string start = folded(first_bytes(text, max_keyword_bytes));
  for (const std::string_view run : words(start)) add_run(run, found);
  return found;
}

}  // namespace ulmus

// Small operations on UTF-8 text. None depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ulmus/error.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

// Drops leading and trailing blanks, no-break spaces among them.
std::string_view trimmed(std::string_view text);

// Unicode's normal form C, in which an accent has one spelling, with LF for every line end.
std::string composed(std::string_view text);

// Lowers A to Z alone, so that every byte keeps its place.
std::string lower_ascii(std::string_view text);

inline bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

// At most `count` bytes from the start, without half a character at the end.
std::string_view first_bytes(std::string_view text, std::size_t count);

// A key to compare texts by: composed(), with case and width folded and no invisible characters.
std::string folded(std::string_view text);

// A key for typed words: folded(), where doubled spaces and a last full stop do not count either.
std::string spelling_key(std::string_view text);

// A hash that is the same on every system and in every release: FNV-1a, with its bits mixed.
std::uint64_t stable_hash(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

// The runs of text between blanks.
std::vector<std::string_view> words(std::string_view text);

// A word without the punctuation around it. Signs such as those of C# and $5 belong to their word.
std::string_view bare_word(std::string_view word);

// Removes the first line from `text` and returns it. LF, CRLF and CR all end a line.
std::string_view take_line(std::string_view& text);

// The whole of `text` as a number in C's notation. One beyond double's range is 0 or infinite.
std::optional<double> parse_double(std::string_view text);

// The whole of `text` as a whole number.
std::optional<Index> parse_index(std::string_view text);

// The shortest text that reads back as `value`.
std::string number_text(double value);
// The value with about `digits` significant digits, and no exponent at everyday sizes.
std::string rounded_text(double value, int digits);

// A user's text as a message shows it: in quotes, cut short, control characters escaped.
std::string shown(std::string_view text);

// The first few of `names`, shown, and a count of the rest.
std::string shown_list(std::span<const std::string> names);

// "row 3", or "rows 3, 7" and a count of any beyond the first few. They are given from 0.
std::string shown_rows(std::span<const Index> rows);

// "1 row", "2 rows", "3 classes".
std::string counted(Index count, std::string_view noun);

}  // namespace ulmus

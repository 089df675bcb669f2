#include "table/cells.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/arrays.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool remove_any(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

std::string_view without_unit(std::string_view text) {
  for (const std::string_view unit : {"$", "€", "£", "¥", "%"}) {
    if (text.starts_with(unit)) return trimmed(text.substr(unit.size()));
    if (text.ends_with(unit)) return trimmed(text.substr(0, text.size() - unit.size()));
  }
  return text;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<double> plain_number(std::string_view cell, char decimal) {
  if (decimal == '.') return parse_double(cell);
  if (cell.find('.') != std::string_view::npos) return std::nullopt;
  std::string text(cell);
  std::ranges::replace(text, decimal, '.');
  return parse_double(text);
}

// A number without its decimal mark.
struct Digits {
  std::uint64_t value = 0;
  std::size_t places = 0;
};

std::optional<Digits> digits_in_turn(std::string_view text, char decimal) {
  Digits digits;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (is_digit(text[k])) {
      digits.value = 10 * digits.value + (text[k] - '0');
    } else if (text[k] == decimal && digits.places == 0) {
      digits.places = text.size() - 1 - k;
    } else {
      return std::nullopt;
    }
  }
  return digits;
}

// The same for four to eight characters, as the bytes of one little-endian word.
std::optional<Digits> digits_at_once(std::string_view text, char decimal) {
  const auto four_at = [&](std::size_t k) -> std::uint64_t {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, &text[k], 4);
    return bytes ^ 0x30303030U;
  };
  std::uint64_t word = four_at(0) << 8 * (8 - text.size()) | four_at(text.size() - 4) << 32U;
  const std::uint64_t above_nine = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
  std::size_t places = 0;
  if (above_nine != 0) {
    places = std::countl_zero(above_nine) / 8;
    if (!std::has_single_bit(above_nine) || text[text.size() - 1 - places] != decimal) return {};
    const std::uint64_t before = (above_nine >> 7U) - 1;
    word = (word & before) << 8U | (word & ~before << 8U);
  }
  // Neighbours join: into pairs of digits, then fours, then all eight.
  word = (10 * word + (word >> 8U)) & 0x00FF00FF00FF00FF;
  word = (100 * word + (word >> 16U)) & 0x0000FFFF0000FFFF;
  return Digits{(10'000 * word + (word >> 32U)) & 0xFFFFFFFF, places};
}

// The usual cell, such as -12.345. Up to 15 digits and a power of ten are both exact in a double,
// so their quotient is rounded correctly (Clinger 1990).
std::optional<double> short_decimal(std::string_view cell, char decimal) {
  static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (cell.empty() || cell.size() > 15 || !is_digit(cell.back())) return std::nullopt;
  const int negative = cell[0] == '-' ? 1 : 0;
  cell.remove_prefix(negative);
  const bool fits =
      std::endian::native == std::endian::little && cell.size() >= 4 && cell.size() <= 8;
  const auto digits = fits ? digits_at_once(cell, decimal) : digits_in_turn(cell, decimal);
  if (!digits) return std::nullopt;
  return static_cast<double>(static_cast<std::int64_t>(digits->value)) / powers[digits->places] *
         (1 - 2 * negative);
}

// Takes off a minus sign, also in the accountants' forms (1) and 1-.
bool remove_minus(std::string_view& cell) {
  if (cell.starts_with('(') && cell.ends_with(')')) {
    cell = cell.substr(1, cell.size() - 2);
    return true;
  }
  if (remove_any(cell, {"-", "−"})) return true;
  if (!cell.ends_with('-')) return false;
  cell.remove_suffix(1);
  return true;
}

std::optional<double> formatted_number(std::string_view cell, char decimal) {
  bool negative = remove_minus(cell);
  cell = without_unit(cell);
  negative = negative || remove_minus(cell);
  std::string digits(take_digits(cell));
  if (digits.empty()) return std::nullopt;
  const bool may_group = digits.size() <= 3 && digits[0] != '0';
  while (may_group &&
         remove_any(cell, {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F"})) {
    const std::string_view group = take_digits(cell);
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  const std::optional<double> value = plain_number(digits.append(cell), decimal);
  return value && negative ? -*value : value;
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr std::array markers{"?",   "NA",   "N/A",  "n/a",  "#N/A", "<NA>", "NaN", "nan",
                               "NAN", "-nan", "null", "NULL", "None", "-",    ".",   "\\N"};
  return cell.empty() || (!is_digit(cell.back()) && std::ranges::count(markers, cell) > 0);
}

std::optional<double> cell_number(std::string_view cell, char decimal) {
  if (cell.empty() || cell.back() == ',') return std::nullopt;
  const std::optional<double> value = plain_number(cell, decimal);
  if (value && std::isnan(*value)) return std::nullopt;
  return value ? value : formatted_number(cell, decimal);
}

std::optional<double> feature_number(std::string_view cell, char decimal) {
  if (const auto value = cell_number(cell, decimal)) return value;
  if (cell == "true" || cell == "True" || cell == "TRUE") return 1;
  if (cell == "false" || cell == "False" || cell == "FALSE") return 0;
  return std::nullopt;
}

double feature_value(std::string_view cell, char decimal) {
  if (const std::optional<double> value = short_decimal(cell, decimal)) return *value;
  return is_missing(cell) ? not_a_number : feature_number(cell, decimal).value_or(infinity);
}

std::string canonical(std::string_view cell, char decimal) {
  const std::optional<double> value = plain_number(cell, decimal);
  const bool padded = cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]);
  return value && !padded && std::abs(*value) < 0x1p53 ? number_text(*value) : std::string(cell);
}

std::string with_decimal(std::string text, char decimal) {
  if (decimal != '.' && parse_double(text)) std::ranges::replace(text, '.', decimal);
  return text;
}

bool is_formula(std::string_view cell) {
  return !cell.empty() && std::string_view("=+-@").find(cell[0]) != std::string_view::npos &&
         !cell_number(cell, '.') && !cell_number(cell, ',');
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace ulmus

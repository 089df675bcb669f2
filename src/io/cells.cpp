#include "io/cells.hpp"

#include <array>
#include <cmath>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "io/short_decimal.hpp"

namespace ulmus {
namespace {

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

std::optional<double> plain_number(std::string_view cell, char decimal) {
  if (decimal == '.') return parse_double(cell);
  if (cell.find('.') != std::string_view::npos) return std::nullopt;
  std::string text(cell);
  std::ranges::replace(text, decimal, '.');
  return parse_double(text);
}

// A whole price may be written 100,- and is then not negative.
std::string_view without_dash_for_cents(std::string_view cell, char decimal) {
  const std::size_t mark = cell.rfind(decimal);
  if (mark == std::string_view::npos) return cell;
  const std::string_view cents = cell.substr(mark + 1);
  return cents == "-" || cents == "--" || cents == "–" ? cell.substr(0, mark) : cell;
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
  cell = without_dash_for_cents(cell, decimal);
  bool negative = remove_minus(cell);
  cell = without_dash_for_cents(without_unit(cell), decimal);
  negative = negative || remove_minus(cell);
  std::string digits(take_while(cell, is_digit));
  if (digits.empty()) return std::nullopt;
  const bool may_have_thousands = digits.size() <= 3 && digits[0] != '0';
  while (may_have_thousands &&
         remove_any(cell, {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F"})) {
    const std::string_view triple = take_while(cell, is_digit);
    if (triple.size() != 3) return std::nullopt;
    digits += triple;
  }
  const std::optional<double> value = plain_number(digits.append(cell), decimal);
  return value && negative ? -*value : value;
}

}  // namespace

bool is_spreadsheet_error(std::string_view cell) {
  if (cell.starts_with("Err:5")) return cell.size() == 7;
  if (cell.size() < 3 || cell[0] != '#') return false;
  // Each language has its own, all in capitals: #DIV/0!, #WERT!, #¿NOMBRE?.
  const auto is_small = [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); };
  constexpr std::array not_available{"#N/A", "#NA", "#NV", "#N/D", "#N/B", "#N/V"};
  return ((cell.ends_with('!') || cell.ends_with('?')) && std::ranges::none_of(cell, is_small)) ||
         std::ranges::count(not_available, cell) > 0 ||
         cell.find_first_not_of('#') == std::string_view::npos;
}

bool is_missing(std::string_view cell) {
  constexpr std::array markers{"?",    "NA",   "N/A",  "n/a",  "<NA>", "NaN", "nan", "NAN",
                               "-nan", "null", "NULL", "None", "-",    ".",   "\\N"};
  return cell.empty() || (!is_digit(cell.back()) && std::ranges::count(markers, cell) > 0) ||
         is_spreadsheet_error(cell);
}

std::optional<double> cell_number(std::string_view cell, char decimal) {
  if (cell.empty() || cell.back() == ',') return std::nullopt;
  const std::optional<double> value = plain_number(cell, decimal);
  if (value && std::isnan(*value)) return std::nullopt;
  if (value) return value;
  // Full-width digits start with these bytes.
  return cell.find("\xEF\xBC") == std::string_view::npos ? formatted_number(cell, decimal)
                                                         : formatted_number(folded(cell), decimal);
}

std::optional<double> feature_number(std::string_view cell, char decimal) {
  if (const auto value = cell_number(cell, decimal)) return value;
  if (cell == "true" || cell == "True" || cell == "TRUE") return 1;
  if (cell == "false" || cell == "False" || cell == "FALSE") return 0;
  return std::nullopt;
}

double feature_value(std::string_view cell, char decimal) {
  if (const double value = short_decimal(cell, decimal); !std::isnan(value)) return value;
  return is_missing(cell) ? not_a_number : feature_number(cell, decimal).value_or(infinity);
}

std::string canonical(std::string_view cell, char decimal) {
  if (cell.size() <= 4 && std::ranges::all_of(cell, is_digit)) return std::string(cell);
  const std::optional<double> value = plain_number(cell, decimal);
  const bool padded = cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]);
  return value && !padded && std::abs(*value) < 0x1p53 ? number_text(*value) : std::string(cell);
}

std::string code_text(std::string_view cell, char decimal) {
  std::string text = canonical(cell, decimal);
  const std::size_t point = text.find('.');
  const std::size_t mark = cell.find(decimal);
  if (text == cell || point == std::string::npos || mark == std::string_view::npos ||
      cell.find_first_of("eE") != std::string_view::npos || text.find('e') != std::string::npos) {
    return text;
  }
  const std::string_view places = cell.substr(mark + 1);
  if (places.ends_with('0')) text.replace(point + 1, std::string::npos, places);
  return text;
}

std::string number_cell_text(double value) { return std::isnan(value) ? "" : number_text(value); }

std::string with_decimal(std::string text, char decimal) {
  if (decimal != '.' && parse_double(text)) std::ranges::replace(text, '.', decimal);
  return text;
}

bool is_formula(std::string_view cell) {
  cell = trimmed(cell);
  return !cell.empty() && std::string_view("=+-@").find(cell[0]) != std::string_view::npos &&
         !cell_number(cell, '.') && !cell_number(cell, ',');
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && is_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace ulmus

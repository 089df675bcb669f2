#include "io/units.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/short_decimal.hpp"

namespace ulmus {
namespace {

bool is_currency(std::string_view text) {
  constexpr std::array codes{"AED", "ARS", "AUD", "BRL", "CAD", "CHF", "CLP", "CNY", "COP", "CZK",
                             "DKK", "EGP", "EUR", "GBP", "HKD", "HUF", "IDR", "ILS", "INR", "JPY",
                             "KES", "KRW", "MXN", "MYR", "NGN", "NOK", "NZD", "PHP", "PKR", "PLN",
                             "RMB", "RON", "RUB", "SAR", "SEK", "SGD", "THB", "TRY", "TWD", "UAH",
                             "USD", "VND", "ZAR", "Rs",  "Rs.", "Rp",  "kr",  "kr.", "Fr."};
  // U+20A0 to U+20BF are currency signs.
  const bool is_sign = text.size() == 3 && text >= "\u20A0" && text <= "\u20BF";
  return is_sign || (text.size() <= 3 && text.ends_with('$')) || text == "£" || text == "¥" ||
         std::ranges::count(codes, text) > 0;
}

// A word or two, which may end in an exponent or be a rate: "sq ft", "m2", "°C", "L/100km".
bool is_unit(std::string_view text) {
  constexpr std::size_t max_length = 16;
  if (text.empty() || text.size() > max_length || std::ranges::count(text, ' ') > 1) return false;
  const auto starts_word = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) > 0x7F;
  };
  if (text.size() > 1 && text[0] == '/') text.remove_prefix(1);
  std::string_view name = text.substr(0, text.find('/'));
  if (name.ends_with("m2") || name.ends_with("m3") || name.ends_with("ft2")) name.remove_suffix(1);
  return (starts_word(text[0]) || text == "%" || text == "$") &&
         std::ranges::none_of(name, is_digit);
}

std::string usual_unit(std::string_view text) {
  if (text.ends_with('.')) text.remove_suffix(1);
  if (is_currency(text)) return std::string(text);
  std::string unit = folded(text);
  if (unit.size() > 2 && unit.ends_with('s')) unit.pop_back();
  if (text.starts_with('M') && unit.size() <= 3) unit[0] = 'M';             // Mega is not milli.
  if (unit.size() == 2 && text[1] == 'B' && unit[0] != 'l') unit[1] = 'B';  // Nor is a byte a bit.
  return unit;
}

std::optional<double> magnitude(std::string_view letters, bool of_money) {
  if (letters == "k" || letters == "K") return 1e3;
  if (letters == "M" || (of_money && (letters == "m" || letters == "MM"))) return 1e6;
  if (letters == "B" || letters == "bn") return 1e9;
  return std::nullopt;
}

}  // namespace

std::optional<Quantity> cell_quantity(std::string_view cell, char decimal) {
  const bool bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (bracketed) cell = cell.substr(1, cell.size() - 2);
  const std::size_t first = cell.find_first_of("0123456789");
  if (first == std::string_view::npos) return std::nullopt;
  const std::size_t start = first - (first > 0 && cell[first - 1] == decimal ? 1 : 0);
  std::size_t end = first;
  for (std::size_t k = first; k < cell.size(); ++k) {
    if (is_digit(cell[k])) {
      end = k + 1;
    } else if (std::string_view(".,' \u00A0\u202F").find(cell[k]) == std::string_view::npos) {
      break;
    }
  }
  std::optional<double> value = cell_number(cell.substr(start, end - start), decimal);
  std::string before(cell.substr(0, start));
  double sign = bracketed ? -1 : 1;
  for (const std::string_view mark : {"-", "−", "+"}) {
    const std::size_t at = before.find(mark);
    if (at == std::string::npos) continue;
    // "USD-12" is a code.
    if (at > 0 && before[at - 1] >= 'A' && before[at - 1] <= 'Z') return std::nullopt;
    before.erase(at, mark.size());
    sign = mark == "+" ? sign : -1;
  }
  const std::string_view prefix = trimmed(before);
  std::string_view suffix = trimmed(cell.substr(end));
  if (suffix.starts_with("\u202F")) suffix.remove_prefix(3);
  if (!value || (!prefix.empty() && !is_currency(prefix))) return std::nullopt;
  if (const std::optional<double> factor = magnitude(suffix, !prefix.empty())) {
    return Quantity{sign * *value * *factor,
                    prefix.empty() ? std::string(abbreviated_count) : usual_unit(prefix)};
  }
  if (!suffix.empty() && !is_unit(suffix)) return std::nullopt;
  return Quantity{sign * *value, usual_unit(prefix) + usual_unit(suffix)};
}

std::optional<double> unit_ratio(std::string_view from, std::string_view to) {
  using Sizes = std::map<std::string_view, double>;
  static const std::array families{Sizes{{"mg", 1e-3}, {"g", 1}, {"kg", 1e3}},
                                   Sizes{{"mm", 1}, {"cm", 10}, {"m", 1e3}, {"km", 1e6}},
                                   Sizes{{"ml", 1}, {"cl", 10}, {"dl", 100}, {"l", 1e3}}};
  if (from == to) return 1;
  for (const Sizes& sizes : families) {
    if (sizes.contains(from) && sizes.contains(to)) return sizes.at(from) / sizes.at(to);
  }
  return std::nullopt;
}

std::optional<double> number_in(std::string_view unit, std::string_view cell, char decimal) {
  const std::optional<Quantity> quantity = cell_quantity(cell, decimal);
  if (!quantity) return cell_number(cell, decimal);  // Such as 1e3.
  const std::optional<double> factor =
      quantity->unit.empty() ? 1 : unit_ratio(quantity->unit, unit);
  return factor ? std::optional(quantity->value * *factor) : std::nullopt;
}

}  // namespace ulmus

#include "schema/columns/markup.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <set>

#include "core/text.hpp"

namespace ulmus {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// The name of the tag that `lower` starts with, after its '<' and any '/'. Empty if it is none.
std::string_view tag_name(std::string_view lower) {
  lower.remove_prefix(lower.starts_with("</") ? 2 : 1);
  const std::size_t end = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:-");
  const bool is_tag = end != nowhere && lower[0] >= 'a' && lower[0] <= 'z' &&
                      std::string_view(" \t\n/>").find(lower[end]) != nowhere &&
                      lower[end - 1] != ':';
  return is_tag ? lower.substr(0, end) : "";
}

bool has_tags(std::string_view lower) {
  for (std::size_t at = lower.find('<'); at != nowhere; at = lower.find('<', at + 1)) {
    const std::string_view name = tag_name(lower.substr(at));
    if (name == "br" || (!name.empty() && lower[at + 1] == '/')) return true;
  }
  return false;
}

std::string without_tags(std::string_view text, std::string_view lower) {
  static const std::set<std::string_view> within_lines{
      "a", "b", "code", "em", "font", "i", "small", "span", "strong", "sub", "sup", "u"};
  std::string seen;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = lower.substr(at);
    const std::string_view name = rest[0] == '<' ? tag_name(rest) : "";
    if (name.empty() && !rest.starts_with("<!") && !rest.starts_with("<?")) {
      seen += text[at++];
      continue;
    }
    if ((name == "style" || name == "script") && rest[1] != '/') {
      at = lower.find(std::string("</").append(name), at);
    } else if (rest.starts_with("<!--")) {
      at = lower.find("-->", at);
    }
    at = std::min(lower.find('>', at), text.size()) + 1;
    if (!within_lines.contains(name) && !seen.ends_with('\n')) seen += '\n';
  }
  return seen;
}

// What "&name;" stands for: a number, a common sign, or a Latin letter with an accent.
std::optional<std::string> entity_text(std::string_view name) {
  static const std::map<std::string_view, std::string_view> signs{
      {"amp", "&"},   {"lt", "<"},    {"gt", ">"},    {"quot", "\""},  {"apos", "'"},
      {"nbsp", " "},  {"lsquo", "‘"}, {"rsquo", "’"}, {"ldquo", "“"},  {"rdquo", "”"},
      {"ndash", "–"}, {"mdash", "—"}, {"euro", "€"},  {"hellip", "…"}, {"pound", "£"},
      {"szlig", "ß"}, {"copy", "©"},  {"zwnj", ""}};
  static const std::map<std::string_view, std::string_view> accents{
      {"grave", "\u0300"}, {"acute", "\u0301"}, {"circ", "\u0302"}, {"tilde", "\u0303"},
      {"uml", "\u0308"},   {"ring", "\u030A"},  {"cedil", "\u0327"}};
  if (name.size() < 2) return std::nullopt;
  if (signs.contains(name)) return std::string(signs.at(name));
  if (accents.contains(name.substr(1)))
    return std::string(name.substr(0, 1)).append(accents.at(name.substr(1)));
  if (name[0] != '#') return std::nullopt;
  const bool is_hex = name[1] == 'x' || name[1] == 'X';
  const std::string digits(name.substr(is_hex ? 2 : 1));
  utf8proc_int32_t code = 0;
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, code, is_hex ? 16 : 10).ptr != end || code <= 0 ||
      !utf8proc_codepoint_valid(code)) {
    return std::nullopt;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  return std::string(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

std::string without_entities(std::string_view text) {
  constexpr std::size_t max_entity_bytes = 10;
  std::string seen;
  while (!text.empty()) {
    const std::size_t end = text[0] == '&' ? text.substr(0, max_entity_bytes).find(';') : nowhere;
    const auto meaning = end == nowhere ? std::nullopt : entity_text(text.substr(1, end - 1));
    seen += meaning ? std::string_view(*meaning) : text.substr(0, 1);
    text.remove_prefix(meaning ? end + 1 : 1);
  }
  return seen;
}

}  // namespace

std::string without_markup(std::string_view text) {
  if (text.find_first_of("<&") == nowhere) return std::string(text);
  const std::string lower = lower_ascii(text);
  const std::string seen =
      without_entities(has_tags(lower) ? without_tags(text, lower) : std::string(text));
  return composed(trimmed(seen));
}

}  // namespace ulmus

#include "session/query.hpp"

#include <algorithm>
#include <optional>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "explain/reasons.hpp"
#include "io/cells.hpp"
#include "io/short_decimal.hpp"

namespace ulmus {
namespace {

// The parts between commas that are outside quotes and before a space.
std::vector<std::string_view> clauses_of(std::string_view typed) {
  std::vector<std::string_view> clauses;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i < typed.size(); ++i) {
    if (typed[i] == '"') is_quoted = !is_quoted;
    if (is_quoted || !typed.substr(i).starts_with(", ")) continue;
    clauses.push_back(typed.substr(start, i - start));
    start = i + 1;
  }
  clauses.push_back(typed.substr(start));
  return clauses;
}

std::string unquoted_key(std::string_view text) {
  std::string key(text);
  std::erase(key, '"');
  return folded(trimmed(key));
}

void check_condition(const Condition& condition, const Column& column, const std::string& title) {
  const std::string& value = condition.value;
  if (has_content(column) && (condition.takes_lower || condition.takes_higher))
    fail("{} has no order; use =", shown(title));
  if (value.empty()) return;
  if (holds_numbers(column) && !parse_double(value))
    fail("{} holds numbers; write one as in 1234.5, and not {}", shown(title), shown(value));
  const bool starts_with_year = value.size() >= 4 && parse_index(value.substr(0, 4));
  if (column.kind == ColumnKind::date && !starts_with_year)
    fail("{} holds dates; write one as in 2024-03-31, and not {}", shown(title), shown(value));
}

std::optional<Condition> condition_of(std::string_view clause, const std::vector<Column>& columns) {
  const std::size_t start = clause.find_first_of("<>=:\"");
  if (start == std::string_view::npos || clause[start] == '"') return std::nullopt;
  const std::size_t end = std::min(clause.find_first_not_of('=', start + 1), clause.size());
  const std::string_view sign = clause.substr(start, end - start);
  const std::string_view name = trimmed(clause.substr(0, start));
  const auto titles = transformed(all_indices(std::ssize(columns)),
                                  [&](Index j) { return column_title(columns, j); });
  const auto found = std::ranges::find(titles, spelling_key(name), spelling_key);
  if (found == titles.end()) {
    if (sign == ":") return std::nullopt;
    fail(phrase("there is no column {}", shown(name)),
         {phrase("use one of {}", shown_list(titles)), phrase("put words in double quotes")});
  }
  Condition condition{.column = found - titles.begin(),
                      .takes_lower = sign[0] == '<',
                      .takes_equal = sign.ends_with('=') || sign == ":",
                      .takes_higher = sign[0] == '>',
                      .value = unquoted_key(clause.substr(end))};
  check_condition(condition, columns[condition.column], *found);
  return condition;
}

void add_terms(std::string_view clause, std::vector<std::string>& terms) {
  bool is_quoted = false;
  for (const std::string_view part : split(clause, '"')) {
    const std::string text = searchable(part);
    if (is_quoted) {
      terms.emplace_back(trimmed(text));
    } else {
      for (const std::string_view word : words(text)) terms.emplace_back(bare_word(word));
    }
    is_quoted = !is_quoted;
  }
  std::erase(terms, "");
}

}  // namespace

Query parse_query(std::string_view typed, const std::vector<Column>& columns) {
  Query query;
  for (const std::string_view clause : clauses_of(typed)) {
    if (std::optional<Condition> condition = condition_of(clause, columns)) {
      query.conditions.push_back(std::move(*condition));
    } else {
      query.text += clause;
      add_terms(clause, query.terms);
    }
  }
  return query;
}

std::string searchable(std::string_view text) {
  const std::string plain = folded(text);
  std::string spaced;
  for (const std::string_view word : words(plain)) spaced.append(1, ' ').append(word);
  return spaced;
}

// Some scripts put no spaces between words, so only an ASCII letter or digit goes on with one.
bool has_term(std::string_view text, std::string_view term) {
  for (std::size_t at = text.find(term); at != std::string_view::npos;
       at = text.find(term, at + 1)) {
    if (at == 0 || !(is_ascii_letter(text[at - 1]) || is_digit(text[at - 1]))) return true;
  }
  return false;
}

}  // namespace ulmus

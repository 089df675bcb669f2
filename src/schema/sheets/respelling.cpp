#include "schema/sheets/respelling.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// The last two digits of each number in a short date, with its month's name as a number. Empty
// unless there are two or three, and nothing else but marks between them.
std::multiset<Index> date_parts(std::string_view text) {
  constexpr std::array months{"jan", "feb", "mar", "apr", "may", "jun",
                              "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto is_mark = [](char c) { return c == '-' || c == '/' || c == '.' || c == ' '; };
  if (parse_double(text)) return {};
  std::multiset<Index> parts;
  for (; !text.empty(); take_while(text, is_mark)) {
    const std::string_view word = take_while(text, std::not_fn(is_mark));
    const auto month = std::ranges::find(months, folded(word));
    const std::optional<Index> number =
        month != months.end() ? month - months.begin() + 1 : parse_index(word);
    if (!number) return {};
    parts.insert(*number % 100);
  }
  return parts.size() == 2 || parts.size() == 3 ? parts : std::multiset<Index>();
}

bool is_respelling(const std::string& answer, const std::string& label) {
  if (!may_be_respelt(label)) return false;
  if (const std::optional<double> value = parse_double(label)) return parse_double(answer) == value;
  const std::multiset<Index> parts = date_parts(answer);
  const bool is_date = parts.size() == 3 || std::ranges::any_of(answer, is_ascii_letter);
  return is_date && std::ranges::includes(parts, date_parts(label));
}

}  // namespace

bool may_be_respelt(const std::string& label) {
  const std::optional<double> value = parse_double(label);
  return value ? number_text(*value) != label : !date_parts(label).empty();
}

OutputColumn written_column(std::span<const std::string> labels) {
  return {"ulmus_written", transformed(labels, [](const std::string& label) {
            return label.empty() ? "" : '[' + label + ']';
          })};
}

std::vector<std::string> written_labels(const Table& sheet) {
  const std::optional<Index> column = find_named(sheet.names(), "ulmus_written");
  return transformed(all_indices(column ? sheet.rows() : 0), [&](Index row) {
    const std::string_view cell = sheet.text->cell(row, *column);
    return std::string(cell.size() > 2 ? cell.substr(1, cell.size() - 2) : "");
  });
}

void restore_spellings(std::span<const std::string> written, std::span<const std::string> classes,
                       std::vector<std::string>& answers, Summary& summary) {
  std::set<std::string> known(written.begin(), written.end());
  known.insert(classes.begin(), classes.end());
  const std::set<std::string> given(answers.begin(), answers.end());
  std::set<std::string> lost;
  for (const std::string& label : known) {
    if (!given.contains(label) && may_be_respelt(label)) lost.insert(label);
  }
  std::map<std::string, std::string> restored;
  for (std::size_t row = 0; row < answers.size() && !lost.empty(); ++row) {
    std::string& answer = answers[row];
    std::vector<std::string> fitting;
    if (!written.empty() && lost.contains(written[row]) && is_respelling(answer, written[row])) {
      fitting = {written[row]};
    } else if (!answer.empty() && !known.contains(answer)) {
      std::ranges::copy_if(lost, std::back_inserter(fitting),
                           [&](const std::string& label) { return is_respelling(answer, label); });
    }
    if (fitting.size() == 1) restored[fitting[0]] = std::exchange(answer, fitting[0]);
  }
  for (const auto& [label, answer] : restored)
    warn(summary, {},
         phrase("{} is taken for the class {}, as a spreadsheet would save it", shown(answer),
                shown(label)));
}

}  // namespace ulmus

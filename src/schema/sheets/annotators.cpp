#include "schema/sheets/annotators.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/recoding.hpp"
#include "schema/columns/columns.hpp"
#include "schema/labels/target_cells.hpp"
#include "schema/sheets/respelling.hpp"
#include "schema/sheets/voting.hpp"

namespace ulmus {
namespace {

// It leaves room in the name of the page's sheet.
constexpr std::size_t max_name_bytes = 100;

std::vector<std::string> typed_texts(const Table& sheet, const char* name) {
  const std::optional<Index> column = find_named(sheet.names(), name);
  return transformed(all_indices(column ? sheet.rows() : 0), [&](Index row) {
    return std::string(trimmed(unguarded(sheet.text->cell(row, *column))));
  });
}

// A class or a value is compared as one tag would be.
std::set<std::string> label_keys(const Labels& labels, Index row) {
  const std::string cell = labels.values.empty() ? labels.classes[labels.indices[row]]
                           : labels.classes.empty()
                               ? number_text(labels.values(row, 0))
                               : tags_text(labels.classes, labels.values.row(row));
  return answer_keys(cell, Task::multilabel);
}

}  // namespace

void check_annotator(const Annotator& annotator, const Dialect& dialect) {
  const auto& [name, part, n_parts] = annotator;
  refuse(part < 1 || part > n_parts, "{} is {}/{}; K/N needs a K from 1 to N, as in 2/3",
         option("part"), part, n_parts);
  if (name.empty() && n_parts == 1) return;
  refuse(spelling_key(name).empty() || name.size() > max_name_bytes || printable(name) != name,
         "{} must be a name on one line, of at most {} bytes", option("annotator"), max_name_bytes);
  refuse(is_formula(name) || may_be_respelt(name),
         "a spreadsheet would take {} for a formula, a number or a date; start {} with a word",
         shown(name), option("annotator"));
  try {
    recode(name, "UTF-8", dialect.encoding);
  } catch (const Error&) {
    fail_option("the data's encoding, {}, cannot hold {}; spell {} without accents or signs",
                dialect.encoding, shown(name), option("annotator"));
  }
}

bool is_one_person(const std::string& a, const std::string& b) {
  return a == b || label_key(a) == label_key(b);
}

const Vote* vote_of(const std::string& annotator, const Poll& poll) {
  const auto found = std::ranges::find_if(
      poll.votes, [&](const Vote& vote) { return is_one_person(vote.annotator, annotator); });
  return found == poll.votes.end() ? nullptr : &*found;
}

OutputColumn annotator_column(const std::string& name, Index n_rows) {
  return {"ulmus_annotator", std::vector<std::string>(n_rows, name)};
}

OutputColumn annotator_column(const std::string& name, Index n_rows, const Labels& first,
                              const Labels& now, const Polls& polls) {
  const auto is_own = [&](Index row) {
    if (!now.is_labeled(row) || !first.is_labeled(row)) return now.is_labeled(row);
    const std::set<std::string> keys = label_keys(now, row);
    const auto poll = polls.find(row);
    const Vote* vote = poll == polls.end() ? nullptr : vote_of(name, poll->second);
    return keys != label_keys(first, row) ||
           (vote != nullptr && keys == answer_keys(vote->label, Task::multilabel));
  };
  OutputColumn column = annotator_column("", n_rows);
  for (const Index row : indices_where(n_rows, is_own)) column.texts[row] = name;
  return column;
}

bool is_named_download(const Table& file) {
  return file.field_named("ulmus_annotator") && file.field_named("ulmus_predicted") &&
         file.field_named("ulmus_asked");
}

std::vector<std::string> read_annotators(const Table& sheet) {
  std::vector<std::string> names = typed_texts(sheet, "ulmus_annotator");
  std::map<std::string, std::string> people;
  for (const std::string& name : names) {
    if (!name.empty()) people.try_emplace(label_key(name), name);
  }
  if (people.empty()) return {};
  if (people.size() > 1) return names;
  // A download says how each of its labels was asked for, so a row without that was typed in.
  const std::vector<std::string> ways =
      is_named_download(sheet) ? typed_texts(sheet, "ulmus_asked") : std::vector<std::string>();
  for (Index row = 0; row < sheet.rows(); ++row) {
    if (ways.empty() || ways[row].empty() || !names[row].empty())
      names[row] = people.begin()->second;
  }
  return names;
}

std::string votes_text(const Poll& poll) {
  const std::vector<std::string> parts = transformed(poll.votes, [](const Vote& vote) {
    return (vote.annotator.empty() ? "unnamed" : vote.annotator) + ": " + vote.label;
  });
  return fmt::to_string(fmt::join(parts, "; "));
}

OutputColumn votes_column(const Polls& polls, std::span<const Index> rows) {
  return {"ulmus_answers", transformed(rows, [&](Index row) {
            const auto poll = polls.find(row);
            const bool is_shown = poll != polls.end() && poll->second.is_disputed();
            return is_shown ? votes_text(poll->second) : std::string();
          })};
}

std::vector<std::string> read_votes_texts(const Table& review) {
  return typed_texts(review, "ulmus_answers");
}

}  // namespace ulmus

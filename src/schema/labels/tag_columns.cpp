#include "schema/labels/tag_columns.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

double tag_mark(const Table& table, Index row, Index field) {
  return feature_value(table.text->cell(row, field), table.dialect.decimal);
}

// The rows on which a column of 0 and 1 is blank. Empty for any other column.
std::optional<std::vector<Index>> gaps_in_marks(const Table& table, Index field) {
  std::vector<Index> gaps;
  for (Index row = 0; row < table.rows(); ++row) {
    const double mark = tag_mark(table, row, field);
    if (std::isnan(mark)) {
      gaps.push_back(row);
    } else if (mark != 0 && mark != 1) {
      return std::nullopt;
    }
  }
  return std::ssize(gaps) < table.rows() ? std::optional(std::move(gaps)) : std::nullopt;
}

// "cats." for the key cats.card, and empty for a name without a point.
std::string_view object_of(std::string_view name) { return name.substr(0, name.find('.') + 1); }

std::vector<Index> likeliest_tag_columns(const Table& table, std::vector<Index> inputs) {
  std::optional<std::vector<Index>> gaps;
  while (!inputs.empty() && !(gaps = gaps_in_marks(table, inputs.back()))) inputs.pop_back();
  if (!gaps) return {};
  const std::string_view object = object_of(table.fields[inputs.back()].name);
  const auto is_alike = [&](Index j) {
    const auto its_gaps = gaps_in_marks(table, j);
    // Where blanks stand for 0, each tag has its own.
    return its_gaps && its_gaps->empty() == gaps->empty() &&
           object_of(table.fields[j].name) == object &&
           (its_gaps == gaps || 2 * std::ssize(*its_gaps) > table.rows());
  };
  return {std::find_if_not(inputs.rbegin(), inputs.rend(), is_alike).base(), inputs.end()};
}

}  // namespace

std::vector<Index> find_tag_columns(const Table& table, const std::vector<Index>& inputs,
                                    const ReadRequest& request) {
  const std::vector<std::string> names = table.names();
  const std::optional<std::string>& given = request.options.target;
  if (table.header.empty() || (given && find_named(names, *given))) return {};
  const std::vector<std::string_view> listed =
      given ? split(*given, ',') : std::vector<std::string_view>();
  std::vector<Index> fields = inputs;
  if (listed.size() > 1) {
    fields = transformed(listed, [&](std::string_view name) {
      return find_column(names, std::string(name), "target");
    });
    std::ranges::sort(fields);
    fields.erase(std::unique(fields.begin(), fields.end()), fields.end());
  } else if (given) {
    std::erase_if(fields, [&](Index j) { return object_of(names[j]) != *given + '.'; });
  } else if (request.layout) {
    std::erase_if(fields, [&](Index j) {
      const std::vector<std::string>& tags = request.layout->classes;
      return !find_named(tags, names[j]) &&
             !find_named(tags, names[j].substr(object_of(names[j]).size()));
    });
  } else {
    fields = likeliest_tag_columns(table, inputs);
  }
  return fields.size() > 1 ? fields : std::vector<Index>();
}

TargetCells tag_column_targets(const Table& table, Summary& summary) {
  std::vector<std::string> tags = take(table.names(), table.tag_columns);
  note(summary, "Took the columns {} for tags.", shown_list(tags));
  const std::string object(object_of(tags[0]));
  if (std::ranges::all_of(tags, [&](const std::string& tag) { return tag.starts_with(object); })) {
    for (std::string& tag : tags) tag.erase(0, object.size());
  }
  TargetCells target;
  for (Index row = 0; row < table.rows(); ++row) {
    bool is_labeled = false;
    const std::vector<double> marks = transformed(table.tag_columns, [&](Index j) {
      const double mark = tag_mark(table, row, j);
      if (std::isnan(mark)) return 0.0;
      if (mark != 0 && mark != 1)
        fail_at(table.place(row, j), "a tag must be 0 or 1, and not {}",
                shown(table.text->cell(row, j)));
      is_labeled = true;
      return mark;
    });
    target.cells.push_back(is_labeled ? tags_text(tags, marks) : "");
  }
  return target;
}

}  // namespace ulmus

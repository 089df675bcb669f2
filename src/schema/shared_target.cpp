#include "schema/shared_target.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/joined_table.hpp"
#include "schema/labels/last_column.hpp"
#include "schema/sheets/sheet_columns.hpp"
#include "schema/target_choice.hpp"

namespace ulmus {
namespace {

std::optional<Index> field_like(const Table& table, const std::string& name) {
  return find_named(matched_names(table), name);
}

// As ReadOptions::target names it.
std::string target_option(const Table& table, Index field) {
  const std::string& name = table.fields[field].name;
  return name.empty() ? std::to_string(field + 1) : name;
}

double blank_share(const Table& table, Index field) {
  const auto is_blank = [&](Index row) { return is_missing(table.text->cell(row, field)); };
  return ratio(std::ranges::count_if(all_indices(table.rows()), is_blank), table.rows());
}

// Ulmus writes a sheet's answers right after its own columns.
std::optional<Index> answers_of_sheet(const Table& table) {
  Index j = table.cols();
  while (j > 0 && !is_ulmus_column(table.fields[j - 1].name)) --j;
  const bool is_as_written = row_number_column(table) && j > 1 && j < table.cols();
  return is_as_written ? std::optional(j) : std::nullopt;
}

// The target that the table would have as data.
std::optional<Index> usual_target(Table table, ReadOptions options) {
  options.target.reset();
  options.label_files.clear();
  Summary unreported;
  return in_file(table.path, [&] {
    return find_target(table, {options, no_layout}, unreported).first;
  });
}

// The earlier table that is likeliest to have the labels; null if all are folders.
const Table* most_telling(const Table& data, const std::vector<Table>& earlier) {
  const auto rank = [&](const Table& table) {
    if (table.labels) return 0;
    return answers_of_sheet(table) ? 3 : extra_fields(table, data).empty() ? 1 : 2;
  };
  const Table& best = *std::ranges::max_element(earlier, {}, rank);
  return best.labels ? nullptr : &best;
}

std::optional<std::string> unnamed_target(const Table& data, const Table& earlier,
                                          const ReadOptions& options) {
  const Index last = possible_targets(data).back();
  const std::string last_name = matched_names(data)[last];
  const bool may_be_own = !options.target && !data.labels;
  const bool is_shared = field_like(earlier, last_name).has_value();
  const bool has_extras = !extra_fields(earlier, data).empty();
  const double blank = may_be_own ? blank_share(data, last) : 0;
  const std::optional<Index> answers = answers_of_sheet(earlier);
  // An empty last column waits for labels, unless it is one of several for tags.
  if (!answers && is_shared && options.task != Task::multilabel &&
      (blank == 1 || (blank > 0.5 && !has_extras)))
    return last_name;

  const std::optional<Index> field = answers ? answers : usual_target(earlier, options);
  if (!field) return std::nullopt;
  const std::string name = matched_names(earlier)[*field];
  const std::optional<Index> in_data = field_like(data, name);
  if (!in_data && may_be_own && !is_shared && folded(name) == "label") return last_name;
  if (answers || !may_be_own) return name;
  if (in_data ? blank_share(data, *in_data) > 0.5 : !is_shared || blank <= 0.5) return name;
  if (in_data && is_shared && blank > 0.5) return last_name;
  if (in_data && !has_extras) {
    const std::optional<Index> own = usual_target(data, options);
    return own ? matched_names(data)[*own] : name;
  }
  fail(phrase("it and {} differ in their columns, so the target is unclear", shown(earlier.path)),
       {phrase("name it with {}", option("target"))});
}

}  // namespace

std::vector<Index> extra_fields(const Table& earlier, const Table& data) {
  const std::vector<std::string> names = matched_names(earlier);
  const std::vector<std::string> known = matched_names(data);
  std::vector<Index> fields = in_file(earlier.path, [&] { return possible_targets(earlier); });
  std::erase_if(fields, [&](Index j) { return find_named(known, names[j]).has_value(); });
  return fields;
}

std::optional<std::string> shared_target(const Table& data, const std::vector<Table>& earlier,
                                         const ReadOptions& options) {
  const Table* telling = most_telling(data, earlier);
  if (!options.target || options.target == "none")
    return telling != nullptr ? unnamed_target(data, *telling, options) : std::nullopt;
  const std::string name(trimmed(*options.target));
  refuse(is_ulmus_column(folded(name)), "{} learns from people's labels, and {} is Ulmus's own",
         option("learn_from"), shown(name));
  const auto has_it = [&](const Table& table) { return field_like(table, name).has_value(); };
  if (has_it(data) || std::ranges::any_of(earlier, has_it)) return name;
  if (options.task == Task::multilabel && !parse_index(name)) return std::nullopt;
  const bool is_beyond = telling != nullptr && parse_index(name) > data.cols();
  const Table& counted_in = is_beyond ? *telling : data;
  const Index field = find_column(counted_in.names(), name, "target");
  refuse(is_ulmus_column(counted_in.fields[field].name), "{} names a column that Ulmus wrote",
         option("target"));
  return matched_names(counted_in)[field];
}

std::optional<std::string> earlier_target(const Table& earlier, const Table& data,
                                          const std::optional<std::string>& name,
                                          const ReadOptions& options) {
  if (earlier.labels) return std::nullopt;
  std::optional<Index> field = name ? field_like(earlier, *name) : std::nullopt;
  if (!field && !field_like(data, "label")) field = field_like(earlier, "label");
  if (!field && !name) field = answers_of_sheet(earlier);
  if (field) return target_option(earlier, *field);
  if (!name) return options.target == "none" ? std::nullopt : options.target;
  if (const std::vector<Index> extras = extra_fields(earlier, data); !extras.empty()) {
    fail(phrase("it has no column {} for the labels, but has {}", shown(*name),
                shown_list(take(matched_names(earlier), extras))),
         {phrase("give the labels' column one name in all files")});
  }
  return "none";
}

std::optional<std::string> own_target(const Table& data, const std::vector<Table>& earlier,
                                      const std::optional<std::string>& name,
                                      const ReadOptions& options) {
  if (options.target == "none") return options.target;
  if (data.labels) return std::nullopt;
  if (name) {
    const std::optional<Index> field = field_like(data, *name);
    return field ? target_option(data, *field) : "none";
  }
  const auto has_other_tags = [&](const Table& table) {
    return !table.tag_columns.empty() &&
           !field_like(data, matched_names(table)[table.tag_columns[0]]);
  };
  return std::ranges::any_of(earlier, has_other_tags) ? "none" : options.target;
}

}  // namespace ulmus

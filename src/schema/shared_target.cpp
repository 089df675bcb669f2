#include "schema/shared_target.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/arrays.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/joined_table.hpp"
#include "schema/labels/target_cells.hpp"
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

// The share of the rows that would have no label, were this field the target.
double blank_share(const Table& table, Index field, const ReadOptions& options) {
  const ReadOptions as_classes{.unlabeled = options.unlabeled};
  const TargetCells column = column_targets(table, field, {as_classes, no_layout});
  return ratio(std::ranges::count_if(column.cells, is_missing), table.rows());
}

// Ulmus writes a sheet's answers right after its own columns.
std::optional<Index> answers_of_sheet(const Table& table) {
  Index j = table.cols();
  while (j > 0 && !is_ulmus_column(table.fields[j - 1].name)) --j;
  const bool is_as_written = row_number_column(table) && j > 1 && j < table.cols();
  return is_as_written ? std::optional(j) : std::nullopt;
}

// The target that the table would have as data, with these label files.
std::optional<Index> usual_target(Table table, std::vector<std::string> label_files,
                                  ReadOptions options) {
  options.target.reset();
  // A pipe can be read only once.
  std::erase_if(label_files, [](const std::string& name) { return is_stream(name); });
  options.label_files = std::move(label_files);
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

[[noreturn]] void ask_for_target(const Table& earlier) {
  fail(phrase("it and {} differ in their columns, so the target is unclear", shown(earlier.path)),
       {phrase("name it with {}", option("target"))});
}

bool is_plain_label(const std::string& name) { return folded(name) == "label"; }

// Results repeat the given labels, so a column that they never repeat is a feature.
void require_given_labels(const Table& earlier, Index field, const ReadOptions& options) {
  const std::optional<Index> predicted = earlier.field_named("ulmus_predicted");
  if (!predicted || blank_share(earlier, field, options) > 0) return;
  const auto key_of = [&](Index row, Index j) {
    return label_key(earlier.text->cell(row, j), earlier.dialect.decimal);
  };
  const auto is_repeated = [&](Index row) { return key_of(row, field) == key_of(row, *predicted); };
  if (2 * std::ranges::count_if(all_indices(earlier.rows()), is_repeated) > earlier.rows()) return;
  fail_at({.file = earlier.path},
          phrase("it seems to have no column of labels, and a prediction is none"),
          {phrase("give the files that have its labels with {}", option("learn_from")),
           phrase("name their column with {}", option("target"))});
}

// Labelled data beside an `extra` column looks just like data that lacks the target.
void refuse_own_target(const Table& data, const Table& earlier, const std::string& extra,
                       const ReadOptions& options) {
  const std::optional<Index> own = usual_target(data, options.label_files, options);
  if (!own) return;
  fail(phrase("the labels may be in its column {}, or in {}, which only {} has",
              shown(matched_names(data)[*own]), shown(extra), printable(earlier.path)),
       {phrase("name their column with {}", option("target"))});
}

// The data's last column is its target if that mostly waits for labels. Otherwise the earlier file
// tells, and the data need not have that column.
std::optional<std::string> unnamed_target(const Table& data, const Table& earlier,
                                          const ReadOptions& options) {
  const Index last = possible_targets(data).back();
  std::string last_name = matched_names(data)[last];
  const bool may_be_own = !options.target && !data.labels;
  const bool is_shared = field_like(earlier, last_name).has_value();
  const Index n_extras = std::ssize(extra_fields(earlier, data));
  const double blank = may_be_own ? blank_share(data, last, options) : 0;
  const std::optional<Index> answers = answers_of_sheet(earlier);
  const bool waits = blank == 1 || (blank > 0.5 && n_extras == 0);
  // An empty column may be one of several for tags.
  if (!answers && is_shared && waits && options.task != Task::multilabel) return last_name;

  const std::optional<Index> field = answers ? answers : usual_target(earlier, {}, options);
  if (!field) return std::nullopt;
  std::string name = matched_names(earlier)[*field];
  const std::optional<Index> in_data = field_like(data, name);
  if (!in_data && may_be_own && !is_shared && is_plain_label(name)) return last_name;
  if (answers || (in_data ? blank_share(data, *in_data, options) > 0.5 : is_plain_label(name)))
    return name;
  if (!in_data) {
    if (n_extras > 1 || (is_shared && blank > 0)) ask_for_target(earlier);
    if (may_be_own && !options.awaits_labels) refuse_own_target(data, earlier, name, options);
    return name;
  }
  if (is_shared && blank > 0.5) return last_name;
  if (n_extras > 0 || !may_be_own) ask_for_target(earlier);
  require_given_labels(earlier, *field, options);
  const std::optional<Index> own = usual_target(data, options.label_files, options);
  return own ? matched_names(data)[*own] : name;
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
  std::string name(trimmed(*options.target));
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
  const auto has_just_its_columns = [&](const Table& table) {
    return table.labels && table.cols() == data.cols();
  };
  if (data.origin == Origin::array && std::ranges::any_of(earlier, has_just_its_columns))
    return "none";
  const auto tagged =
      std::ranges::find_if(earlier, [](const Table& table) { return !table.tag_columns.empty(); });
  if (tagged == earlier.end()) return options.target;
  std::vector<Index> fields;
  for (const std::string& tag : take(matched_names(*tagged), tagged->tag_columns)) {
    if (const std::optional<Index> field = field_like(data, tag)) fields.push_back(*field);
  }
  if (fields.empty()) return "none";
  // Columns that are still empty do not show that they are for tags.
  if (!std::ranges::all_of(fields, [&](Index j) { return blank_share(data, j, options) == 1; }))
    return options.target;
  return fmt::to_string(fmt::join(take(data.names(), fields), ","));
}

}  // namespace ulmus

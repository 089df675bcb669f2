#include "schema/dataset.hpp"

#include <fmt/ranges.h>

#include <string>
#include <tuple>

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/categories.hpp"
#include "schema/columns/column_kinds.hpp"
#include "schema/columns/columns.hpp"
#include "schema/columns/contents.hpp"
#include "schema/columns/empty_columns.hpp"
#include "schema/columns/identifiers.hpp"
#include "schema/columns/row_order.hpp"
#include "schema/columns/totals.hpp"
#include "schema/columns/vector_cells.hpp"
#include "schema/grouping.hpp"
#include "schema/labels/tags.hpp"
#include "schema/target_choice.hpp"

namespace ulmus {
namespace {

// Refuses an array's sheet as data: it has row numbers in place of features.
void refuse_bare_sheet(const Table& table, const std::vector<Column>& wanted, Index n_features) {
  const std::vector<std::string> names = table.names();
  const auto is_present = [&](const Column& column) {
    return find_named(names, column.name).has_value();
  };
  if (n_features >= std::ssize(wanted) || !find_named(names, "ulmus_row") ||
      std::ranges::any_of(wanted, is_present) || find_named(names, numbered_column(0))) {
    return;
  }
  fail(phrase("it is a sheet of row numbers, without the rows"),
       {phrase("give the data in its place, with {} and {}", option("labels", "SHEET"),
               option("target", "none"))});
}

// Gives each column the kind that it has among `wanted`, and ignores the others.
void follow_layout(const Table& table, const std::vector<Column>& wanted,
                   std::vector<ColumnChoice>& choices) {
  const bool has_vectors = std::ranges::any_of(
      wanted, [](const Column& column) { return column.name.ends_with("[0]"); });
  std::vector<std::string> names;
  for (ColumnChoice& choice : choices) {
    choice.kind = ColumnKind::ignored;
    choice.vector_length = has_vectors ? vector_length(table, choice.field, wanted) : 0;
    names.push_back(table.fields[choice.field].feature_name());
  }
  for (const ColumnChoice& choice : choices) {
    for (Index k = 0; k < choice.vector_length; ++k)
      names.push_back(element_name(table.fields[choice.field].name, k));
  }
  refuse_bare_sheet(table, wanted, std::ssize(choices));
  const std::vector<Index> matches = match_columns(wanted, names);
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    if (matches[j] < 0 || matches[j] >= std::ssize(choices)) continue;
    ColumnChoice& choice = choices[matches[j]];
    // An array's numbers are left as they are; category_block() matches them.
    const bool is_number = !table.has_text(choice.field) &&
                           ((wanted[j].kind != ColumnKind::category && !has_content(wanted[j])) ||
                            table.origin == Origin::array);
    choice.kind = is_number ? ColumnKind::number : wanted[j].kind;
    choice.unit = wanted[j].unit;
    choice.known_categories = wanted[j].categories;
    choice.missing.insert(choice.missing.end(), wanted[j].missing.begin(), wanted[j].missing.end());
    choice.earlier = &wanted[j];
  }
}

// The kind of a folder's only column, where the option `flag` may have named one.
ColumnKind kind_of_files(const Table& table, std::optional<ColumnKind> named, const char* flag) {
  if (!table.lists_documents()) return named.value_or(ColumnKind::image);
  if (named && named != ColumnKind::text)
    fail_option("{} does not suit a folder of documents", option(flag));
  return ColumnKind::text;
}

std::vector<ColumnChoice> choose_columns(const Table& table, const ReadRequest& request,
                                         std::optional<Index> target) {
  const std::vector<std::string> names = table.names();
  std::vector<std::optional<ColumnKind>> kinds(names.size());
  std::vector<const char*> named_by(names.size());
  const ReadOptions& options = request.options;
  for (const auto& [flag, list, kind] :
       {std::tuple("categorical", &options.categorical, ColumnKind::category),
        std::tuple("date", &options.date, ColumnKind::date),
        std::tuple("text", &options.text, ColumnKind::text),
        std::tuple("image", &options.image, ColumnKind::image)}) {
    for (const std::string& name : *list) {
      const Index j = find_column(names, name, flag);
      refuse(kind != ColumnKind::category && !table.has_text(j), "{} needs a column of text",
             option(flag));
      if (kinds[j] && kinds[j] != kind)
        fail_option("{} and {} both name {}", option(flag), option(named_by[j]), shown(name));
      if (is_content(kind) && table.continues && !request.layout) {
        fail({.code = MessageCode::needs_all_rows,
              .cause = phrase("{} needs all rows in memory", option(flag))});
      }
      kinds[j] = kind;
      named_by[j] = flag;
    }
  }
  if (table.lists_files()) kinds[0] = kind_of_files(table, kinds[0], named_by[0]);
  for (const std::string& name : request.options.ignore)
    kinds[find_column(names, name, "ignore")] = ColumnKind::ignored;
  const std::vector<std::string> missing = transformed(
      options.missing, [](const std::string& mark) { return canonical(trimmed(mark), '.'); });
  std::vector<ColumnChoice> choices;
  for (const Index j : bookkeeping_fields(table)) kinds[j] = kinds[j].value_or(ColumnKind::ignored);
  for (const Index j : table.tag_columns) kinds[j] = ColumnKind::ignored;
  for (const Index j : input_fields(table)) {
    if (j == target) continue;
    ColumnChoice choice{j, is_ulmus_column(names[j]) ? ColumnKind::ignored : kinds[j], {}, missing};
    if (!choice.kind && !request.layout) choice.vector_length = vector_length(table, j);
    if (choice.vector_length > 0) choice.kind = ColumnKind::ignored;
    choices.push_back(std::move(choice));
  }
  if (request.layout) follow_layout(table, request.layout->columns, choices);
  return choices;
}

// Finds free text and images among the categories. A fit in parts cannot use them.
void find_contents(const std::vector<ColumnChoice>& choices, Dataset& data) {
  const auto is_open = [](const ColumnChoice& choice) {
    return choice.kind != ColumnKind::ignored;
  };
  const bool is_alone = std::ranges::count_if(choices, is_open) == 1;
  for (Index j = 0; j < std::ssize(choices) && !data.table.continues; ++j) {
    Column& column = data.features.columns[j];
    if (choices[j].kind || column.kind != ColumnKind::category ||
        data.table.fields[choices[j].field].type == CellType::number) {
      continue;
    }
    column.kind = content_kind(data.table, choices[j].field, data.features, j, is_alone)
                      .value_or(column.kind);
    if (has_content(column)) read_content(data.table, choices[j], data.features, j);
  }
}

// A counter that starts anew in each file is none in the joined rows, so the data's own decide.
void leave_out_own_counters(std::vector<Column>& columns, Dataset& data) {
  const auto& values = std::get<Matrix<double>>(data.features.values);
  const Index n_own = std::ranges::count(data.target.provenance, false, &Provenance::is_earlier);
  std::vector<Column> of_own = columns;
  Summary unreported;
  leave_out_identifiers(values.view().row_range(0, n_own), of_own, unreported);
  for (Index j = 0; j < std::ssize(columns); ++j) {
    if (columns[j].kind != ColumnKind::number || is_used(of_own[j])) continue;
    note(data.summary, "Left out {}: it numbers the rows.", place_text(column_place(columns, j)));
    columns[j] = of_own[j];
  }
}

// Leaves out ids and their like, among the columns whose kind nobody chose.
void screen_columns(const std::vector<ColumnChoice>& choices, Dataset& data) {
  std::vector<Column>& columns = data.features.columns;
  std::vector<Column> screened = columns;
  for (std::size_t j = 0; j < choices.size(); ++j) {
    if (choices[j].kind) screened[j].kind = ColumnKind::ignored;
  }
  if (choices.size() > 1 && !choices[0].kind && columns[0].name == unnamed_column(0)) {
    screened[0] = {screened[0].name, ColumnKind::ignored};
    note(data.summary, "Left out the first column: it has no name, like an index.");
  }
  leave_out_identifiers(std::get<Matrix<double>>(data.features.values), screened, data.summary);
  if (data.joined_cells) leave_out_own_counters(screened, data);
  // The labels of later batches are not known yet.
  if (data.table.continues) leave_out_sorted_dates(data.features.samples(), screened, data.summary);
  for (std::size_t j = 0; j < choices.size(); ++j) {
    if (choices[j].kind) continue;
    columns[j] = std::move(screened[j]);
    if (data.table.fields[choices[j].field].type == CellType::text)
      merge_spellings(data.features, static_cast<Index>(j), !data.table.continues, data.summary);
  }
}

void check_categories(const std::vector<ColumnChoice>& choices, Dataset& data) {
  for (Index j = 0; j < std::ssize(choices); ++j)
    warn_of_new_categories(choices[j].known_categories, data.features.columns, j, data.summary);
}

// The names that count as labels: declared classes, or all tags, which are many and each rare.
std::vector<std::string> names_as_labels(const Dataset& data, const ReadRequest& request) {
  if (request.options.task != Task::multilabel) return request.options.classes;
  Summary unreported;
  return tag_labels(data.target, request, unreported).classes;
}

}  // namespace

Dataset interpret(Table table, const ReadRequest& request) {
  return with_features(with_target(std::move(table), request), request);
}

Dataset with_target(Table table, const ReadRequest& request) {
  Dataset data{.summary = table.summary};
  if (!request.options.classes.empty()) require_support(request.options.task, "classes");
  if (table.origin != Origin::array && !table.continues && !table.labels)
    leave_out_totals(table, data.summary);
  if (table.origin != Origin::frame)
    std::tie(table.target_column, data.target) = find_target(table, request, data.summary);
  data.table = std::move(table);
  return data;
}

Dataset with_features(Dataset data, const ReadRequest& request) {
  Table& table = data.table;
  const std::vector<ColumnChoice> usual = choose_columns(table, request, table.target_column);
  std::vector<ColumnChoice> choices = usual;
  choose_grouping(table, request.options, choices);
  data.features = read_features(table, choices, data.summary);
  add_vector_columns(table, choices, data.features);
  read_grouping(request.options, usual, choices, data);
  if (data.table.origin != Origin::array) {
    find_contents(choices, data);
    screen_columns(choices, data);

    if (!data.table.continues && !request.layout) {
      leave_out_empty_columns(filled_columns(data.features.samples()), data.features.columns,
                              data.summary);
    }
  }
  if (request.layout) check_categories(choices, data);
  std::vector<Column>& columns = data.features.columns;
  if (!request.layout && std::ranges::count(columns, ColumnKind::text, &Column::kind) > 0)
    add_class_names(names_as_labels(data, request), columns);
  return data;
}

Dataset interpret_like(Table table, const Dataset& first, const ReadRequest& request) {
  Dataset data;
  table.target_column = first.table.target_column;
  data.target = table_targets(table, table.target_column, request, data.summary);
  table.dialect.classes_keep_points = first.table.dialect.classes_keep_points;
  data.target.cells.resize(table.rows());
  std::vector<ColumnChoice> choices = choose_columns(table, request, table.target_column);
  for (std::size_t j = 0; j < choices.size(); ++j) {
    choices[j].kind = first.features.columns[j].kind;
    choices[j].earlier = &first.features.columns[j];
    if (first.features.columns.size() > choices.size())
      choices[j].vector_length = vector_length(table, choices[j].field, first.features.columns);
    choices[j].unit = first.features.columns[j].unit;
  }
  data.features = read_features(table, choices, data.summary);
  add_vector_columns(table, choices, data.features);
  data.table = std::move(table);
  if (request.layout) check_categories(choices, data);
  return data;
}

void describe_reading(const Dataset& data, Index n_rows, const std::vector<Column>& columns,
                      Summary& summary) {
  const Index n_numbers = std::ranges::count(columns, ColumnKind::number, &Column::kind);
  std::vector<std::string> parts;
  if (n_numbers > 0 || std::ranges::none_of(columns, has_content))
    parts.push_back(counted(n_numbers, "numeric column"));
  for (const auto& [kind, noun] :
       {std::pair(ColumnKind::category, "categorical column"),
        std::pair(ColumnKind::date, "date column"),
        std::pair(ColumnKind::duration, "duration column"),
        std::pair(ColumnKind::text, "text column"), std::pair(ColumnKind::image, "image column")}) {
    std::vector<std::string> names;
    for (Index j = 0; j < std::ssize(columns); ++j) {
      if (columns[j].kind == kind)
        names.push_back(columns[j].name.empty() ? std::to_string(j + 1) : columns[j].name);
    }
    if (!names.empty())
      parts.push_back(fmt::format("{} ({})", counted(std::ssize(names), noun), shown_list(names)));
  }
  std::string text =
      fmt::format("Read {} with {}", counted(n_rows, "row"), fmt::join(parts, " and "));
  std::vector<std::string> units;
  for (const Column& column : columns) {
    if (!column.unit.empty() && std::ranges::count(units, column.unit) == 0)
      units.push_back(column.unit);
  }
  if (!units.empty()) text += ", with numbers in " + shown_list(units);
  if (data.table.dialect.decimal == ',') text += ", with decimal commas";
  if (const std::optional<Index> j = data.table.target_column) {
    text += "; the target is " +
            place_text({.column = *j + 1, .column_name = data.table.fields[*j].name});
  }
  note(summary, "{}.", text);
}

}  // namespace ulmus

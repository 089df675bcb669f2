#include "schema/dataset.hpp"

#include <set>
#include <string>
#include <string_view>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/cells.hpp"
#include "schema/columns.hpp"
#include "schema/identifiers.hpp"
#include "schema/label_files.hpp"
#include "schema/row_order.hpp"
#include "schema/totals.hpp"

namespace ulmus {
namespace {

// Three axes are a cube of pixels or a stack of images; the model or the labels tell which.
bool is_stack(const Table& table, const ReadRequest& request) {
  if (table.row_shape.size() != 2) return false;
  if (request.layout) return std::ssize(request.layout->columns) != table.cols();
  if (table.labels) return table.labels->size() == table.row_shape[0];
  try {
    return !LabelFiles(request.options, {table.row_shape[0]}).empty();
  } catch (const FileError&) {
    return false;  // Read again for the cube, any real fault shows.
  }
}

// The columns that Ulmus did not write.
std::vector<Index> input_fields(const Table& table) {
  std::vector<Index> fields = all_indices(table.cols());
  if (table.origin != Origin::file) return fields;
  std::erase_if(fields, [&](Index j) { return is_own_column(table.fields[j].name); });
  if (fields.empty()) fail("it holds only columns that Ulmus wrote, and no features");
  return fields;
}

std::optional<Index> find_named(const std::vector<std::string>& names, const std::string& name) {
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, folded(name), folded);
  if (name.empty() || found == names.end()) return std::nullopt;
  return found - names.begin();
}

// Where no option names the target, it is the last column, unless something shows that to be a
// feature.
std::optional<Index> likeliest_target(const Table& table, const ReadRequest& request,
                                      const LabelFiles& files) {
  const std::vector<Index> inputs = input_fields(table);
  const std::string& name = request.layout ? request.layout->target : files.target_name();
  if (const auto named = find_named(table.names(), name)) return named;
  bool is_last = true;
  if (request.layout) {
    const std::vector<Column>& wanted = request.layout->columns;
    const bool by_name = !table.header.empty() && !wanted.empty() && !wanted[0].name.empty();
    is_last = !by_name && inputs.size() == wanted.size() + 1;
  } else if (table.origin == Origin::array) {
    is_last = table.n_axes == 2 && !table.labels && request.options.label_files.empty();
  } else if (!files.empty()) {
    is_last = files.agree_with(column_targets(table, inputs.back(), request.options));
  }
  return is_last ? std::optional(inputs.back()) : std::nullopt;
}

std::optional<Index> choose_target(const Table& table, const ReadRequest& request,
                                   const LabelFiles& files) {
  const std::optional<std::string>& given = request.options.target;
  const std::vector<std::string> names = table.names();
  if (given == "none" && std::ranges::count(names, "none") == 0) return std::nullopt;
  if (std::holds_alternative<SparseMatrix>(table.numbers)) {
    if (given) fail("{} does not work on sparse data", option("target"));
    return std::nullopt;
  }
  return given ? find_column(names, *given, "target") : likeliest_target(table, request, files);
}

// The table's own labels: a column, or a list beside it. Empty if they are not wanted.
TargetCells own_targets(const Table& table, std::optional<Index> column,
                        const ReadRequest& request) {
  if (!request.wants_labels()) return {};
  if (column) return column_targets(table, *column, request.options);
  if (!table.labels || request.options.target == "none") return {};
  if (table.labels->size() != table.rows()) {
    fail("there are {} but {}; samples must be in rows", counted(table.labels->size(), "label"),
         counted(table.rows(), "row"));
  }
  return list_targets(*table.labels, request.options);
}

// Gives each column the kind that it has among `wanted`, and ignores the others.
void follow_layout(const Table& table, const std::vector<Column>& wanted,
                   std::vector<ColumnChoice>& choices) {
  std::vector<std::string> names;
  for (ColumnChoice& choice : choices) {
    choice.kind = ColumnKind::ignored;
    names.push_back(table.fields[choice.field].name);
  }
  const std::vector<Index> matches = match_columns(wanted, names);
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    if (matches[j] < 0) continue;
    ColumnChoice& choice = choices[matches[j]];
    // Numbers match categories by their value, so that 2134 finds 02134; see category_block().
    const bool is_number = table.fields[choice.field].type == CellType::number;
    choice.kind = is_number ? ColumnKind::number : wanted[j].kind;
    choice.known_categories = wanted[j].categories;
    choice.missing.insert(choice.missing.end(), wanted[j].missing.begin(), wanted[j].missing.end());
    choice.day_first = wanted[j].day_first;
  }
}

std::vector<ColumnChoice> choose_columns(const Table& table, const ReadRequest& request,
                                         std::optional<Index> target) {
  const std::vector<std::string> names = table.names();
  std::vector<std::optional<ColumnKind>> kinds(names.size());
  for (const std::string& name : request.options.categorical)
    kinds[find_column(names, name, "categorical")] = ColumnKind::category;
  for (const std::string& name : request.options.date) {
    const Index j = find_column(names, name, "date");
    refuse(table.fields[j].type == CellType::number, "{} needs a column of text", option("date"));
    refuse(kinds[j] == ColumnKind::category, "{} and {} both name {}", option("date"),
           option("categorical"), shown(name));
    kinds[j] = ColumnKind::date;
  }
  for (const std::string& name : request.options.ignore)
    kinds[find_column(names, name, "ignore")] = ColumnKind::ignored;
  std::vector<std::string> missing(request.options.missing.size());
  std::ranges::transform(request.options.missing, missing.begin(),
                         [&](const std::string& mark) { return canonical(trimmed(mark), '.'); });
  std::vector<ColumnChoice> choices;
  for (const Index j : input_fields(table)) {
    if (j != target)
      choices.push_back({j, is_own_column(names[j]) ? ColumnKind::ignored : kinds[j], {}, missing});
  }
  if (request.layout) follow_layout(table, request.layout->columns, choices);
  return choices;
}

// Leaves out ids and their like, among the columns whose kind nobody chose.
void screen_columns(const std::vector<ColumnChoice>& choices, Dataset& data) {
  std::vector<Column>& columns = data.features.columns;
  std::vector<Column> screened = columns;
  for (std::size_t j = 0; j < choices.size(); ++j) {
    if (choices[j].kind) screened[j].kind = ColumnKind::ignored;
  }
  const std::vector<std::string>& header = data.table.header;
  if (choices.size() > 1 && choices[0].field == 0 && !choices[0].kind && !header.empty() &&
      header[0].empty()) {
    screened[0] = {screened[0].name, ColumnKind::ignored};
    note(data.summary, "Left out the first column: it has no name, like an index.");
  }
  leave_out_identifiers(data.features.samples(), screened, data.summary);
  // The labels of later batches are not known yet.
  if (data.table.continues) leave_out_sorted_dates(data.features.samples(), screened, data.summary);
  for (std::size_t j = 0; j < choices.size(); ++j) {
    if (!choices[j].kind) columns[j] = std::move(screened[j]);
  }
}

void warn_of_new_categories(const std::vector<ColumnChoice>& choices, Dataset& data) {
  const std::vector<Column>& columns = data.features.columns;
  for (Index j = 0; j < std::ssize(columns); ++j) {
    const std::set<std::string_view> known(choices[j].known_categories.begin(),
                                           choices[j].known_categories.end());
    std::vector<std::string> unseen = columns[j].categories;
    std::erase_if(unseen, [&](const std::string& name) { return known.contains(name); });
    if (unseen.empty()) continue;
    add({.code = MessageCode::warning,
         .place = column_place(columns, j),
         .cause = phrase("the training rows had no {}; such a value counts as missing",
                         shown_list(unseen))},
        data.summary);
  }
}

}  // namespace

Dataset interpret(Table table, const ReadRequest& request) {
  Dataset data{.summary = table.summary};
  if (is_stack(table, request)) restack(table);
  if (table.origin != Origin::frame) {
    const LabelFiles files(request.options, table.row_shape);
    data.target_column = choose_target(table, request, files);
    data.target = files.merged_into(own_targets(table, data.target_column, request), data.summary);
  }
  const std::vector<ColumnChoice> choices = choose_columns(table, request, data.target_column);
  data.features = read_features(table, choices, data.summary);
  data.table = std::move(table);
  if (data.table.origin != Origin::array) {
    screen_columns(choices, data);
    if (!data.table.continues) warn_of_totals(data.table, data.features, data.summary);
  }
  if (request.layout) warn_of_new_categories(choices, data);
  return data;
}

Dataset interpret_like(Table table, const Dataset& first, const ReadRequest& request) {
  Dataset data;
  data.target_column = first.target_column;
  data.target = own_targets(table, first.target_column, request);
  data.target.cells.resize(table.rows());
  std::vector<ColumnChoice> choices = choose_columns(table, request, first.target_column);
  for (std::size_t j = 0; j < choices.size(); ++j) {
    choices[j].kind = first.features.columns[j].kind;
    choices[j].day_first = first.features.columns[j].day_first;
  }
  data.features = read_features(table, choices, data.summary);
  data.table = std::move(table);
  if (request.layout) warn_of_new_categories(choices, data);
  return data;
}

void describe_reading(const Dataset& data, Index n_rows, const std::vector<Column>& columns,
                      Summary& summary) {
  const Index n_numbers = std::ranges::count(columns, ColumnKind::number, &Column::kind);
  std::string text =
      fmt::format("Read {} with {}", counted(n_rows, "row"), counted(n_numbers, "numeric column"));
  for (const auto& [kind, noun] : {std::pair(ColumnKind::category, "categorical column"),
                                   std::pair(ColumnKind::date, "date column"),
                                   std::pair(ColumnKind::duration, "duration column")}) {
    std::vector<std::string> names;
    for (Index j = 0; j < std::ssize(columns); ++j) {
      if (columns[j].kind == kind)
        names.push_back(columns[j].name.empty() ? std::to_string(j + 1) : columns[j].name);
    }
    if (!names.empty())
      text += fmt::format(" and {} ({})", counted(std::ssize(names), noun), shown_list(names));
  }
  if (data.table.dialect.decimal == ',') text += ", with decimal commas";
  if (const std::optional<Index> j = data.target_column) {
    text += "; the target is " +
            place_text({.column = *j + 1, .column_name = data.table.fields[*j].name});
  }
  note(summary, "{}.", text);
}

}  // namespace ulmus

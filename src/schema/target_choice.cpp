#include "schema/target_choice.hpp"

#include <algorithm>
#include <set>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/headers.hpp"
#include "io/output_columns.hpp"
#include "schema/columns/bookkeeping.hpp"
#include "schema/columns/columns.hpp"
#include "schema/columns/contents.hpp"
#include "schema/columns/vector_cells.hpp"
#include "schema/labels/asked.hpp"
#include "schema/labels/last_column.hpp"
#include "schema/labels/tag_columns.hpp"
#include "schema/labels/tags.hpp"
#include "schema/sheets/label_files.hpp"

namespace ulmus {
namespace {

// Three axes are a cube of pixels or a stack of images. The model or the labels tell which, or else
// the shape: images are often square.
bool is_stack(const Table& table, const std::vector<LabelFile>& files, const ReadRequest& request,
              Summary& summary) {
  if (table.row_shape.size() != 2) return false;
  if (request.layout) return std::ssize(request.layout->columns) != table.cols();
  const Index first = table.row_shape[0];
  const Index second = table.row_shape[1];
  if (table.labels) return table.labels->size() == first;
  if (!files.empty()) {
    try {
      Summary unreported;
      const Table stack{.origin = Origin::array, .row_shape = {first}};
      return !LabelFiles(files, stack, request, unreported).empty();
    } catch (const FileError&) {
      return false;  // Tried again for the cube, any real fault shows.
    }
  }
  if (first != second && second == table.cols()) {
    note(summary, "Took the array for {} of {} x {}.", counted(first, "image"), second, second);
    return true;
  }
  if (first != second || second == table.cols()) {
    warn(summary, {},
         phrase("the array is taken for one image of {} x {} pixels in {}", first, second,
                counted(table.cols(), "band")),
         {phrase("if it is {}, save it as {} x {}", counted(first, "image"), first,
                 second * table.cols())});
  }
  return false;
}

bool holds_any(const std::vector<std::string>& classes, const TargetCells& column) {
  std::set<std::string> keys;
  for (const std::string& name : classes) keys.insert(label_key(name));
  return std::ranges::any_of(
      column.cells, [&](const std::string& cell) { return keys.contains(label_key(cell)); });
}

// The last column if it is mostly blank, or else the last that holds one of the declared classes.
// Numbers are in any column by chance, so for those only the last counts.
std::optional<Index> column_of_classes(const Table& table, const std::vector<Index>& inputs,
                                       const ReadRequest& request) {
  const std::vector<std::string>& classes = request.options.classes;
  for (auto j = inputs.rbegin(); j != inputs.rend(); ++j) {
    const TargetCells column = column_targets(table, *j, request);
    if (!is_free_text(table, *j) && inputs.size() > 1 &&
        (holds_any(classes, column) ||
         (*j == inputs.back() && 2 * std::ranges::count(column.cells, "") > table.rows()))) {
      return *j;
    }
    if (!std::ranges::all_of(classes, is_word)) break;
  }
  return std::nullopt;
}

// The last column with several tags in some cell. A | may be in free text by chance, so of such
// columns only the last one counts.
std::optional<Index> column_of_tags(const Table& table, const std::vector<Index>& inputs,
                                    const ReadRequest& request) {
  for (auto j = inputs.rbegin(); j != inputs.rend() && inputs.size() > 1; ++j) {
    if (table.fields[*j].type == CellType::text && vector_length(table, *j) == 0 &&
        (*j == inputs.back() || !is_free_text(table, *j)) &&
        holds_tags(column_targets(table, *j, request))) {
      return *j;
    }
  }
  return std::nullopt;
}

// At most one of the two is set.
struct TagFields {
  std::optional<Index> shared{};  // One column with all of a row's tags.
  std::vector<Index> separate{};  // A column for each tag.
};

// Tags have columns of their own only if no one column holds them, or is named for them.
TagFields tag_fields(const Table& table, const ReadRequest& request) {
  if (request.options.task != Task::multilabel || table.origin != Origin::file || table.labels ||
      (request.layout && find_named(table.names(), request.layout->target))) {
    return {};
  }
  const std::vector<Index> inputs = possible_targets(table);
  if (request.options.target) return {.separate = find_tag_columns(table, inputs, request)};
  if (const auto column = column_of_tags(table, inputs, request)) return {.shared = column};
  std::vector<Index> fields = find_tag_columns(table, inputs, request);
  // A column of single tags, or an empty one, may follow features of 0 and 1.
  const bool are_last = !fields.empty() &&
                        (fields.back() == inputs.back() || is_surely_feature(table, inputs.back()));
  return are_last ? TagFields{.separate = std::move(fields)} : TagFields();
}

// Where no option names the target, it is the last column, unless something shows that to be a
// feature.
std::optional<Index> likeliest_target(const Table& table, const ReadRequest& request,
                                      const LabelFiles& files, const TagFields& tags) {
  const std::vector<Index> inputs = possible_targets(table);
  const std::string& name = request.layout ? request.layout->target : files.target_name();
  if (const auto named = find_named(table.names(), name)) return named;
  const auto is_last_among = [&](const std::vector<std::string>& named) {
    return std::ranges::any_of(named, [&](const std::string& feature) {
      return find_named(table.names(), feature) == inputs.back() ||
             parse_index(feature) == inputs.back() + 1;
    });
  };
  if (is_last_among(request.options.text) || is_last_among(request.options.image))
    return std::nullopt;
  bool is_last = true;
  if (request.layout) {
    const std::vector<Column>& wanted = request.layout->columns;
    const bool by_name = !table.header.empty() && !wanted.empty() && !wanted[0].name.empty();
    is_last = !by_name && inputs.size() == wanted.size() + 1;
  } else if (table.origin == Origin::array) {
    is_last = table.n_axes == 2 && !table.labels &&
              (files.empty() || files.fill_gaps_of(column_targets(table, inputs.back(), request)));
  } else if (table.labels) {
    is_last = false;
  } else if (!files.empty()) {
    is_last = !is_surely_feature(table, inputs.back()) &&
              files.agree_with(column_targets(table, inputs.back(), request));
  } else if (!bookkeeping_fields(table).empty()) {
    return exported_target(table, inputs);
  } else if (request.options.task == Task::multilabel) {
    return tags.shared ? tags.shared : last_or_named(table, inputs);
  } else {
    return request.options.classes.empty() ? last_or_named(table, inputs)
                                           : column_of_classes(table, inputs, request);
  }
  return is_last ? std::optional(inputs.back()) : std::nullopt;
}

bool has_no_target(const Table& table, const ReadOptions& options) {
  return options.target == "none" && !table.field_named("none");
}

std::optional<Index> choose_target(const Table& table, const ReadRequest& request,
                                   const LabelFiles& files, const TagFields& tags) {
  if (!tags.separate.empty()) return std::nullopt;
  std::optional<std::string> given = request.options.target;
  const std::vector<std::string> names = table.names();
  const bool is_none = has_no_target(table, request.options);
  // A model's columns show which is no feature, even if its labels are not wanted.
  if (is_none && !request.layout) return std::nullopt;
  const bool is_in_files =
      given == files.target_name() && !find_named(names, *given) && !files.empty();
  if (is_none || is_in_files) given.reset();
  if (std::holds_alternative<SparseMatrix>(table.numbers)) {
    if (given) fail("{} does not work on sparse data", option("target"));
    return std::nullopt;
  }
  return given ? find_column(names, *given, "target")
               : likeliest_target(table, request, files, tags);
}

// Whether a target such as 2.1 stands beside decimal commas, and so is a code.
bool has_codes_with_points(const Table& table, std::optional<Index> column) {
  for (Index row = 0; column && table.dialect.decimal == ',' && row < table.rows(); ++row) {
    const std::string_view cell = table.text->cell(row, *column);
    if (cell.find('.') != std::string_view::npos && parse_double(cell)) return true;
  }
  return false;
}

}  // namespace

TargetCells table_targets(const Table& table, std::optional<Index> column,
                          const ReadRequest& request, Summary& summary) {
  if (!request.wants_labels() || has_no_target(table, request.options)) return {};
  if (column || !table.tag_columns.empty()) {
    TargetCells target =
        column ? column_targets(table, *column, request) : tag_column_targets(table, summary);
    warn_of_doubts(target, request.options, summary);
    target.provenance = read_asked(table);
    return target;
  }
  if (!table.labels) return {};
  if (table.labels->size() != table.rows()) {
    fail("there are {} but {}; samples must be in rows", counted(table.labels->size(), "label"),
         counted(table.rows(), "row"));
  }
  return array_targets(*table.labels, table.row_shape, request, summary);
}

std::pair<std::optional<Index>, TargetCells> find_target(Table& table, const ReadRequest& request,
                                                         Summary& summary) {
  const std::vector<LabelFile> sources = read_label_files(input_header(table), request.options);
  if (is_stack(table, sources, request, summary)) restack(table);
  const LabelFiles files(sources, table, request, summary);
  const TagFields tags = tag_fields(table, request);
  table.tag_columns = tags.separate;
  const std::optional<Index> column = choose_target(table, request, files, tags);
  table.dialect.classes_keep_points = has_codes_with_points(table, column);
  return {column, files.merged_into(table_targets(table, column, request, summary), summary)};
}

}  // namespace ulmus

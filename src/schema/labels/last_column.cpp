#include "schema/labels/last_column.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/headers.hpp"
#include "io/named_files.hpp"
#include "io/times.hpp"
#include "schema/columns/columns.hpp"
#include "schema/columns/contents.hpp"
#include "schema/columns/identifiers.hpp"
#include "schema/columns/vector_cells.hpp"

namespace ulmus {
namespace {

bool has_gaps(const Table& table, Index field) {
  return std::ranges::any_of(all_indices(table.rows()),
                             [&](Index row) { return is_missing(table.text->cell(row, field)); });
}

// What the column holds, if that is no labels. Empty otherwise.
std::string_view unlike_labels(const Table& table, Index field) {
  constexpr Index sample_size = 200;
  constexpr Index few_classes = 20;
  if (table.fields[field].type == CellType::category) return "";
  std::unordered_set<std::string_view> cells;
  Index n_filled = 0;
  for (Index row = 0; row < table.rows() && n_filled < sample_size; ++row) {
    const std::string_view cell = table.text->cell(row, field);
    if (is_missing(cell)) continue;
    cells.insert(cell);
    ++n_filled;
  }
  const auto is_date = [](std::string_view cell) {
    return is_word(cell) && (DateReader(false)(cell) || DateReader(true)(cell));
  };
  const auto has_clock = [](std::string_view cell) {
    return cell.find(':') != std::string_view::npos;
  };
  if ((std::ssize(cells) > few_classes || std::ranges::any_of(cells, has_clock)) &&
      std::ranges::all_of(cells, is_date))
    return "dates";
  const bool is_id = is_id_name(table.fields[field].name) ||
                     (n_filled == sample_size && std::ranges::all_of(cells, is_word));
  if (!is_id || n_filled <= few_classes || std::ssize(cells) < n_filled) return "";
  for (Index row = 0; row < table.rows(); ++row) cells.insert(table.text->cell(row, field));
  return std::ssize(cells) == table.rows() && !has_gaps(table, field) ? "ids" : "";
}

std::optional<Index> column_named(const Table& table, const std::vector<Index>& inputs,
                                  std::initializer_list<const char*> wanted) {
  const std::vector<std::string> names = take(table.names(), inputs);
  for (const char* name : wanted) {
    if (const std::optional<Index> k = find_named(names, name)) return inputs[*k];
  }
  return std::nullopt;
}

std::optional<Index> named_like_labels(const Table& table, const std::vector<Index>& inputs) {
  return column_named(table, inputs, {"label", "labels", "target"});
}

[[noreturn]] void ask_for_target(Phrase doubt) {
  fail(std::move(doubt), {phrase("name the column of labels with {}", option("target")),
                          phrase("if there is none, use {}", option("target", "none"))});
}

}  // namespace

Phrase unclear_target(const Table& table, const std::vector<Index>& candidates) {
  return phrase("it does not show which of {} holds the labels",
                shown_list(take(table.names(), candidates)));
}

bool is_surely_feature(const Table& table, Index field) {
  return is_free_text(table, field) || vector_length(table, field) > 0;
}

std::optional<Index> last_or_named(const Table& table, const std::vector<Index>& inputs) {
  const Index last = inputs.back();
  const std::string name = shown(table.fields[last].name);
  const std::optional<Index> named = named_like_labels(table, inputs);
  if (is_surely_feature(table, last)) return named == last ? std::nullopt : named;
  const std::string_view contents = unlike_labels(table, last);
  if (named == last || (named && (!contents.empty() || !table.has_last_column))) return named;
  if (!contents.empty())
    ask_for_target(phrase("the last column, {}, holds {} and no labels", name, contents));
  if (!table.has_last_column) ask_for_target(unclear_target(table, inputs));
  if (named && has_gaps(table, *named) && !has_gaps(table, last)) {
    ask_for_target(phrase("the labels may be in {}, which has gaps, or in the last column, {}",
                          shown(table.fields[*named].name), name));
  }
  return last;
}

Index exported_target(const Table& table, const std::vector<Index>& inputs) {
  if (const std::optional<Index> named = named_like_labels(table, inputs)) return *named;
  std::vector<Index> candidates = inputs;
  std::erase_if(candidates, [&](Index j) {
    const std::string_view first = table.text->cell(0, j);
    return is_image_name(first) || is_document_name(first) || is_surely_feature(table, j) ||
           !unlike_labels(table, j).empty();
  });
  if (candidates.size() == 1) return candidates[0];
  // Label Studio's templates use these names.
  if (const auto named = column_named(table, candidates, {"sentiment", "choice"})) return *named;
  ask_for_target(phrase("the export does not show which column holds the labels"));
}

}  // namespace ulmus

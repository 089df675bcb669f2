#include "session/search.hpp"

#include <algorithm>
#include <cmath>
#include <compare>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "explain/reasons.hpp"
#include "features/content_map.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

std::string RowSearch::text_of(Index row, Index column) const {
  const Column& kept = rows_.samples().columns()[column];
  if (has_content(kept)) return std::string(content_cell(rows_.samples(), row, column));
  return is_used(kept) || !cell_text_ ? value_text(kept, cell_value(rows_.samples(), row, column))
                                      : std::string(cell_text_(row, column));
}

// Numbers are found by conditions alone.
void RowSearch::prepare(const Context& context) const {
  const std::scoped_lock lock(preparing_);
  if (!row_texts_.empty()) return;
  const ThreadScope threads(context);
  const std::vector<Column>& columns = rows_.samples().columns();
  const std::vector<Index> worded =
      indices_where(std::ssize(columns), [&](Index j) { return !holds_numbers(columns[j]); });
  for (const Column& column : columns) {
    if (column.kind == ColumnKind::text && column.content->keep_encoder_loaded)
      column.content->keep_encoder_loaded();
  }
  std::vector<std::string> texts(rows_.samples().rows());
  parallel_each(std::ssize(texts), 256, [&](Index row) {
    for (const Index j : worded) {
      texts[row] += searchable(text_of(row, j)) + '\n';
      if (columns[j].reads_documents && cell_text_)
        texts[row] += searchable(cell_text_(row, j)) + '\n';
    }
  });
  row_texts_ = std::move(texts);
}

// A date is compared as far as the value goes, so that 2024-03 is all of that month.
bool RowSearch::meets(Index row, const Condition& condition) const {
  const Column& column = rows_.samples().columns()[condition.column];
  std::string cell = folded(trimmed(text_of(row, condition.column)));
  if (cell.empty() || condition.value.empty()) return cell == condition.value;
  if (has_content(column)) return has_term(searchable(cell), condition.value);
  if (column.kind == ColumnKind::date) cell = cell.substr(0, condition.value.size());

  const std::optional<double> wanted = parse_double(condition.value);
  const std::optional<double> number = holds_numbers(column)
                                           ? cell_value(rows_.samples(), row, condition.column)
                                           : parse_double(cell);
  if (cell == condition.value) return condition.takes_equal;
  const std::partial_ordering order =
      wanted && number ? *number <=> *wanted : std::partial_ordering(cell <=> condition.value);
  return std::is_lt(order)   ? condition.takes_lower
         : std::is_gt(order) ? condition.takes_higher
                             : condition.takes_equal;
}

// For each row, the greatest product of the text's features with those of one of its texts.
std::vector<double> RowSearch::nearness(const Context& context, const std::string& text) const {
  std::vector<double> near(rows_.samples().rows());
  const std::vector<Column>& columns = rows_.samples().columns();
  for (Index j = 0; j < std::ssize(columns); ++j) {
    if (columns[j].kind != ColumnKind::text) continue;
    const Content typed = typed_content(context, *columns[j].content, text);
    for (Index group = 0; group < std::ssize(rows_.groups()); ++group) {
      const Column& fitted = rows_.workspace(group).rows().map().columns[j];
      if (!is_used(fitted)) continue;
      const ContentMap& map = *fitted.content_map;
      const Matrix<float> features = content_features(map, fitted, typed);
      parallel_each(std::ssize(near), 1024, [&](Index row) {
        const double cell = cell_value(rows_.samples(), row, j);
        if (std::isnan(cell)) return;
        near[row] = std::max<double>(
            near[row], dot<float>(features.row(0), map.features.row(std::lround(cell))));
      });
    }
  }
  return near;
}

Hits RowSearch::hits(const Context& context, std::string_view typed,
                     std::vector<Index> among) const {
  const ThreadScope threads(context);
  const Query query = parse_query(typed, rows_.samples().columns());
  for (const Condition& condition : query.conditions)
    std::erase_if(among, [&](Index row) { return !meets(row, condition); });
  if (query.terms.empty()) return {among, std::ssize(among)};

  prepare(context);
  const std::vector<double> near = nearness(context, query.text);
  std::ranges::stable_sort(among, std::greater(), [&](Index row) { return near[row]; });
  const auto inexact = std::ranges::stable_partition(among, [&](Index row) {
    return std::ranges::all_of(
        query.terms, [&](const std::string& term) { return has_term(row_texts_[row], term); });
  });
  const Index n_exact = inexact.begin() - among.begin();
  among.erase(std::ranges::find_if(inexact, [&](Index row) { return near[row] <= 0; }),
              among.end());
  return {std::move(among), n_exact, query.terms};
}

}  // namespace ulmus

#include "page/row_display.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "explain/reasons.hpp"
#include "schema/columns/bookkeeping.hpp"

namespace ulmus {
namespace {

constexpr std::size_t max_cells = 300;
constexpr std::size_t max_cell_bytes = 20'000;
constexpr Index min_picture_side = 8;

std::string cut_short(std::string_view text) {
  if (text.size() <= max_cell_bytes) return std::string(text);
  return std::string(first_bytes(text, max_cell_bytes)) + "…";
}

const char* kind_of_cell(const Column& column, double value) {
  if (column.kind == ColumnKind::text) return column.reads_documents ? "document" : "text";
  return column.kind == ColumnKind::image && !std::isnan(value) ? "image" : "value";
}

}  // namespace

CellTexts::CellTexts(const Dataset& data) : table_(data.table) {
  if (table_.origin != Origin::array) fields_ = input_fields(table_);
  std::erase(fields_, table_.target_column);
}

bool CellTexts::holds_a_tag(Index column) const {
  return has(column) && std::ranges::count(table_.tag_columns, fields_[column]) > 0;
}

std::string_view CellTexts::operator()(Index row, Index column) const {
  return row < table_.rows() && has(column) ? table_.text->cell(row, fields_[column]) : "";
}

RowDisplay::RowDisplay(const Dataset& data, const InputMap& map)
    : data_(data),
      samples_(data.features.samples()),
      texts_(data),
      pixel_columns_(all_indices(samples_.cols())) {
  const std::vector<Column>& columns = samples_.columns();
  std::erase_if(pixel_columns_, [&](Index j) { return columns[j].kind != ColumnKind::number; });
  const Index side = std::lround(std::sqrt(pixel_columns_.size()));
  if (map.units != Units::shared || std::ranges::any_of(columns, has_content) ||
      side < min_picture_side || side * side != std::ssize(pixel_columns_)) {
    pixel_columns_.clear();
  }
}

std::vector<double> RowDisplay::values(Index row) const {
  std::vector<double> values(samples_.cols());
  match(
      samples_.values(),
      [&]<class T>(const MatrixView<T>& dense) {
        std::ranges::copy(dense.row(row), values.begin());
      },
      [&]<class T>(const SparseView<T>& sparse) {
        for (Index k = sparse.row_starts[row]; k < sparse.row_starts[row + 1]; ++k)
          values[sparse.columns[k]] = sparse.values[k];
      });
  return values;
}

// From 0 for the row's least value to 255 for its greatest.
Json RowDisplay::pixels(const std::vector<double>& values) const {
  if (pixel_columns_.empty()) return nullptr;
  const std::vector<double> levels = take(values, pixel_columns_);
  double low = infinity;
  double high = -infinity;
  for (const double value : levels) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  Json shades = Json::array();
  for (const double value : levels)
    shades.push_back(value > low ? std::lround(255 * ((value - low) / (high - low))) : 0);
  return shades;
}

Json RowDisplay::of(Index row) const {
  const std::vector<double> of_row = values(row);
  const std::vector<Column>& columns = samples_.columns();
  const bool is_sparse = samples_.values().index() >= 2;
  Json cells = Json::array();
  Index n_more = 0;
  for (Index j = 0; j < samples_.cols(); ++j) {
    if ((is_sparse && of_row[j] == 0) || texts_.holds_a_tag(j)) continue;
    if (cells.size() >= max_cells && !has_content(columns[j])) {
      ++n_more;
      continue;
    }
    std::string name = cut_short(column_title(columns, j));
    std::string text =
        texts_.has(j) ? cut_short(texts_(row, j)) : value_text(columns[j], of_row[j]);
    // A document is shown under its path.
    if (columns[j].reads_documents && !std::isnan(of_row[j]))
      name = std::exchange(text, cut_short(columns[j].content->as_read[std::lround(of_row[j])]));
    cells.push_back({{"column", j},
                     {"name", name},
                     {"kind", kind_of_cell(columns[j], of_row[j])},
                     {"text", text}});
  }
  return {
      {"row", row}, {"cells", std::move(cells)}, {"n_more", n_more}, {"pixels", pixels(of_row)}};
}

std::string RowDisplay::image_path(Index row, Index column) const {
  if (row >= 0 && row < data_.table.rows() && column >= 0 && column < samples_.cols()) {
    const Column& shown_column = samples_.columns()[column];
    const double cell = cell_value(samples_, row, column);
    if (shown_column.kind == ColumnKind::image && !std::isnan(cell))
      return shown_column.content->cells[std::lround(cell)];
  }
  fail("there is no such image");
}

}  // namespace ulmus

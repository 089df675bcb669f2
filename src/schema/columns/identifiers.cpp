#include "schema/columns/identifiers.hpp"

#include <cmath>
#include <set>
#include <string>
#include <string_view>

#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/named_files.hpp"
#include "io/units.hpp"
#include "schema/columns/columns.hpp"
#include "schema/columns/row_order.hpp"

namespace ulmus {
namespace {

constexpr Index max_categories = 1000;

// Three numbers with one separator between them, as 2024-01-31 and 31/1/24 12:00 begin.
bool is_date(std::string_view text) {
  return std::ranges::any_of(std::string_view("-/."), [&](char separator) {
    const auto parts = split(text.substr(0, text.find_first_of(" T")), separator);
    return parts.size() == 3 && parse_index(parts[0]) && parse_index(parts[2]) &&
           (parse_index(parts[1]) || parts[1].size() == 3);
  });
}

// Whether a text is more than an id: words, a date, an image, or a number in a form that was not
// read.
bool may_inform(const std::string& text) {
  return text.find_first_of(" ,") != std::string::npos || is_date(text) || is_image_name(text) ||
         (text.find('.') != std::string::npos && cell_quantity(text, '.'));
}

std::string_view category_verdict(MatrixView<const double> values, Index j, const Column& column) {
  const Index n_values = std::ssize(column.categories);
  Index n_filled = 0;
  for (Index i = 0; i < values.rows(); ++i) n_filled += std::isnan(values(i, j)) ? 0 : 1;
  if (2 * std::ranges::count_if(column.categories, is_image_name) > n_values &&
      2 * n_values > n_filled)
    return "it names images that were not found";
  if (2 * std::ranges::count_if(column.categories, is_date) > n_values)
    return "it holds text like dates, which was not read as dates";
  if ((n_values == n_filled && n_values >= 5) || (2 * n_values > n_filled && n_values > 20)) {
    return "its text is different in most rows, like an id or a name";
  }
  return n_values > max_categories ? "it has more than 1000 different texts" : "";
}

std::string_view number_verdict(MatrixView<const double> values, Index j, const Column& column) {
  const bool named = is_id_name(column.name);
  // A counter, perhaps after rows were deleted: it always moves one way, by small steps.
  const ColumnOrder order = order_of(Samples::Values(values), j);
  const bool skips = order.is_sorted() && order.n_filled >= 50 &&
                     order.n_rises + order.n_falls + 1 == order.n_filled &&
                     order.span < 10 * static_cast<double>(values.rows());
  bool counts = true;
  std::optional<double> first;
  Index n_filled = 0;
  std::set<double> distinct;
  for (Index i = 0; i < values.rows(); ++i) {
    const double value = values(i, j);
    if (std::isnan(value)) continue;  // A counter may skip an empty row.
    first = first.value_or(value);
    counts = counts && value == *first + static_cast<double>(n_filled);
    ++n_filled;
    if (value != std::floor(value) || (!counts && !skips && !named)) return "";
    if (named) distinct.insert(value);
  }
  if (2 * n_filled <= values.rows()) return "";
  if (skips || (counts && (named || n_filled >= 10))) return "it counts the rows";
  return 2 * std::ssize(distinct) > values.rows() ? "it is an id" : "";
}

// Why the column is an identifier; empty if it is none.
std::string_view verdict(MatrixView<const double> values, Index j, const Column& column) {
  if (column.kind == ColumnKind::category) return category_verdict(values, j, column);
  return column.kind == ColumnKind::number ? number_verdict(values, j, column) : "";
}

}  // namespace

bool is_id_name(const std::string& name) {
  const std::string lower = folded(name);
  return lower == "id" || lower == "index" || lower == "unnamed: 0" || lower.ends_with("_id") ||
         lower.ends_with(" id") || lower.ends_with(".id") || name.ends_with("Id") ||
         (name.ends_with("ID") && name.size() > 2 && name[name.size() - 3] >= 'a');
}

void leave_out_identifiers(MatrixView<const double> values, std::vector<Column>& columns,
                           Summary& summary) {
  for (Index j = 0; j < values.cols(); ++j) {
    const std::string_view reason = verdict(values, j, columns[j]);
    if (reason.empty()) continue;
    // A lone counter is a regression's time axis.
    if (columns[j].kind == ColumnKind::number && std::ranges::count_if(columns, is_used) == 1)
      break;
    if (2 * std::ranges::count_if(columns[j].categories, may_inform) >
        std::ssize(columns[j].categories)) {
      warn(summary, column_place(columns, j), phrase("it is left out, as {}", reason),
           {phrase("keep it with {} or {}", option("categorical"), option("text")),
            phrase("confirm this with {}", option("ignore"))});
    } else {
      note(summary, "Left out {}: {}.", place_text(column_place(columns, j)), reason);
    }
    columns[j] = {columns[j].name, ColumnKind::ignored};
  }
}

}  // namespace ulmus

#include "cluster/traits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "cluster/text_words.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "explain/reasons.hpp"
#include "schema/columns/boilerplate.hpp"

namespace ulmus {
namespace {

// Of more columns, no one means much. Those in one unit are pixels or an embedding sooner.
constexpr Index max_described_columns = 200;
constexpr Index max_described_readings = 50;

// Gives rows their traits by name.
class TraitTable {
 public:
  explicit TraitTable(Index n_rows) { traits_.of_rows.resize(n_rows); }

  void add(Index row, const std::string& name) {
    const auto [entry, is_new] = positions_.try_emplace(name, std::ssize(traits_.names));
    if (is_new) traits_.names.push_back(name);
    traits_.of_rows[row].push_back(entry->second);
  }
  Traits take() { return std::move(traits_); }

 private:
  Traits traits_;
  std::unordered_map<std::string, Index> positions_;
};

void add_words(const Column& column, const Content& content, std::span<const double> cells,
               TraitTable& table) {
  for (Index row = 0; row < std::ssize(cells); ++row) {
    if (std::isnan(cells[row])) continue;
    const std::string& text = content.cells[std::lround(cells[row])];
    for (const std::string& word : distinct_words(without_boilerplate(text, column.boilerplate)))
      table.add(row, word);
  }
}

// The third, from 0, that the middle of the value's ties lies in. However many ties the least and
// the greatest have, they are in the first and the last.
Index third_of(double value, const std::vector<double>& sorted) {
  const auto ties = std::ranges::equal_range(sorted, value);
  if (ties.begin() == sorted.begin()) return 0;
  if (ties.end() == sorted.end()) return 2;
  return 3 * (2 * (ties.begin() - sorted.begin()) + std::ssize(ties)) / (2 * std::ssize(sorted));
}

void add_levels(const Column& column, const std::string& title, std::span<const double> cells,
                TraitTable& table) {
  std::vector<double> sorted(cells.begin(), cells.end());
  std::erase_if(sorted, [](double cell) { return std::isnan(cell); });
  std::ranges::sort(sorted);
  const std::array<std::string, 3> levels =
      column.kind == ColumnKind::date
          ? std::array{title + " early", title + " midway", title + " late"}
          : std::array{title + " low", title + " medium", title + " high"};
  for (Index row = 0; row < std::ssize(cells); ++row) {
    if (std::isnan(cells[row])) {
      table.add(row, title + " missing");
    } else if (column.kind == ColumnKind::category) {
      table.add(row, title + " = " + value_text(column, cells[row]));
    } else {
      table.add(row, levels[third_of(cells[row], sorted)]);
    }
  }
}

}  // namespace

Traits row_traits(const Samples& samples, const InputMap& map, const std::vector<Index>& rows) {
  TraitTable table(std::ssize(rows));
  const std::vector<Column>& used = map.columns;
  const Index limit = map.units == Units::shared ? max_described_readings : max_described_columns;
  if (std::ranges::count_if(used, is_used) > limit) return table.take();
  const FittedCells cells(samples, used);
  const Matrix<double> columns =
      transposed<double>(materialize<double>(SelectedRows(cells, rows)).view());
  for (Index j = 0; j < columns.rows(); ++j) {
    if (used[j].kind == ColumnKind::text) {
      add_words(used[j], cells.content(j), columns.row(j), table);
    } else if (is_used(used[j]) && !has_content(used[j])) {
      add_levels(used[j], column_title(used, j), columns.row(j), table);
    }
  }
  return table.take();
}

}  // namespace ulmus

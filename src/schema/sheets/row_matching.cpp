#include "schema/sheets/row_matching.hpp"

#include <cmath>
#include <functional>
#include <map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/output_columns.hpp"
#include "io/times.hpp"

namespace ulmus {
namespace {

// The values that a cell may stand for, given that a spreadsheet saves numbers as it shows them.
struct Interval {
  double low = 0;
  double high = 0;
};

// Puts cells of any kind on one line: numbers and dates by their value, and texts by a hash.
class CellScale {
 public:
  CellScale(char decimal, std::optional<bool> day_first) : decimal_(decimal) {
    if (day_first) dates_.emplace(*day_first);
  }

  Interval operator()(std::string_view cell) {
    if (is_missing(cell)) return {-infinity, -infinity};
    if (const auto value = feature_number(cell, decimal_); value && std::isfinite(*value)) {
      // The general format shows 6 digits before an exponent, and else at least 8 decimals or
      // digits.
      const double error = cell.find('E') != std::string_view::npos ? 5e-6 * std::abs(*value)
                           : *value == std::floor(*value)           ? 0
                                                          : 5e-9 * std::max(1.0, std::abs(*value));
      return {*value - error, *value + error};
    }
    if (const auto seconds = dates_ ? (*dates_)(cell) : std::nullopt)
      return {*seconds, *seconds + (std::ranges::count(cell, ':') == 1 ? 59.999 : 0)};
    const auto hash = static_cast<double>(std::hash<std::string>()(folded(cell)));
    return {hash, hash};
  }

 private:
  char decimal_;
  std::optional<DateReader> dates_;
};

// Whether the day is first, if the column holds dates.
std::optional<bool> date_order(const Table& table, Index column) {
  constexpr Index sample_size = 200;
  std::array readers{DateReader(false), DateReader(true)};
  std::array<Index, 2> n_dates{};
  for (Index row = 0; row < table.rows(); row += table.rows() / sample_size + 1) {
    for (const int k : {0, 1}) n_dates[k] += readers[k](table.text->cell(row, column)) ? 1 : 0;
  }
  return n_dates[0] + n_dates[1] > 0 ? std::optional(n_dates[1] > n_dates[0]) : std::nullopt;
}

// One shared column: the table's values, sorted for search, and the sheet's.
class ColumnIndex {
 public:
  ColumnIndex() = default;
  ColumnIndex(const Table& sheet, std::span<const Index> sheet_rows, const Table& table,
              SharedColumn column)
      : values_(table.rows()), order_(all_indices(table.rows())) {
    const char decimal = table.dialect.decimal;
    const std::optional<bool> day_first = date_order(table, column.in_table);
    CellScale scale(decimal, day_first);
    for (Index row = 0; row < table.rows(); ++row) {
      const std::string_view cell = table.text->cell(row, column.in_table);
      const Interval interval = scale(cell);
      values_[row] = day_first || interval.low == interval.high
                         ? interval.low
                         : std::midpoint(interval.low, interval.high);
    }
    std::ranges::stable_sort(order_, {}, [this](Index row) { return values_[row]; });
    const auto is_whole = [](double value) {
      return std::isfinite(value) && value == std::floor(value);
    };
    const auto are_equal = [this](Index a, Index b) { return values_[a] == values_[b]; };
    is_counter_ =
        std::ranges::all_of(values_, is_whole) &&
        std::ranges::adjacent_find(order_, are_equal) == order_.end() &&
        values_[order_.back()] - values_[order_.front()] < 2 * static_cast<double>(table.rows());
    // The sheet may have been saved in another locale: the spelling that finds most cells counts.
    for (const char mark : {decimal, decimal == '.' ? ',' : '.'}) {
      for (const bool swapped : {false, true}) {
        try_spelling({mark, day_first ? std::optional(*day_first != swapped) : std::nullopt}, sheet,
                     sheet_rows, column.in_sheet);
      }
    }
  }

  bool is_rewritten() const { return 2 * n_unknown_ > n_filled_; }

  // Whether it numbers the rows, as every export may do anew.
  bool is_counter() const { return is_counter_; }
  bool fits(Index k, Index row) const {
    return values_[row] >= wanted_[k].low && values_[row] <= wanted_[k].high;
  }
  double value(Index row) const { return values_[row]; }

  // The rows that fit the sheet's kth: among all, or among some that are sorted by this column.
  std::span<const Index> rows_for(Index k) const { return rows_for(k, order_); }
  std::span<const Index> rows_for(Index k, std::span<const Index> sorted) const {
    return rows_in(wanted_[k], sorted);
  }

 private:
  std::span<const Index> rows_in(Interval wanted, std::span<const Index> sorted) const {
    const auto value_of = std::bind_front(&ColumnIndex::value, this);
    return {std::ranges::lower_bound(sorted, wanted.low, {}, value_of),
            std::ranges::upper_bound(sorted, wanted.high, {}, value_of)};
  }

  void try_spelling(CellScale scale, const Table& sheet, std::span<const Index> rows,
                    Index column) {
    if (!wanted_.empty() && n_unknown_ == 0) return;
    std::vector<Interval> wanted;
    Index n_unknown = 0;
    n_filled_ = 0;
    for (const Index row : rows) {
      wanted.push_back(scale(sheet.text->cell(row, column)));
      if (wanted.back().low == -infinity) continue;
      ++n_filled_;
      n_unknown += rows_in(wanted.back(), order_).empty() ? 1 : 0;
    }
    if (!wanted_.empty() && n_unknown >= n_unknown_) return;
    wanted_ = std::move(wanted);
    n_unknown_ = n_unknown;
  }

  std::vector<double> values_;
  std::vector<Index> order_;
  std::vector<Interval> wanted_;
  Index n_filled_ = 0;
  Index n_unknown_ = 0;
  bool is_counter_ = false;
};

using Indices = std::vector<const ColumnIndex*>;

bool fits_all(const Indices& indices, Index k, Index row) {
  return std::ranges::all_of(indices,
                             [&](const ColumnIndex* index) { return index->fits(k, row); });
}

// The table's rows sorted by several columns in turn. Among categories, any one column leaves a
// share of all rows, and only all of them together leave few.
class JointIndex {
 public:
  JointIndex() = default;
  JointIndex(Indices columns, Index n_rows)
      : columns_(std::move(columns)), order_(all_indices(n_rows)) {
    std::ranges::sort(order_, [this](Index a, Index b) {
      for (const ColumnIndex* column : columns_) {
        if (column->value(a) != column->value(b)) return column->value(a) < column->value(b);
      }
      return false;
    });
  }

  // Some rows, among which are all that fit the sheet's kth in these `columns`.
  std::span<const Index> candidates(const Indices& columns, Index k) const {
    std::span<const Index> rows = order_;
    for (const ColumnIndex* column : columns_) {
      if (std::ranges::find(columns, column) == columns.end()) break;
      rows = column->rows_for(k, rows);
      // The next column is sorted only among equal values of this one.
      if (rows.size() < 2 || column->value(rows.front()) != column->value(rows.back())) break;
    }
    return rows;
  }

 private:
  Indices columns_;
  std::vector<Index> order_;
};

// Finds the table's rows for the sheet's kth, by all shared columns.
class RowFinder {
 public:
  RowFinder(const Table& sheet, std::span<const Index> sheet_rows, const Table& table,
            std::span<const SharedColumn> columns)
      : sheet_(sheet),
        sheet_rows_(sheet_rows),
        table_(table),
        columns_(columns),
        all_(columns.size()) {
    parallel_each(std::ssize(columns), 1,
                  [&](Index j) { all_[j] = ColumnIndex(sheet, sheet_rows, table, columns[j]); });
    for (const ColumnIndex& index : all_) {
      if (index.is_rewritten()) continue;
      kept_.push_back(&index);
      (index.is_counter() ? counters_ : contents_).push_back(&index);
    }
    joint_ = JointIndex(contents_, table.rows());
  }

  bool is_rewritten(Index j) const { return all_[j].is_rewritten(); }

  bool fits(Index k, Index row) const {
    return !kept_.empty() && fits_all(kept_, k, row) && resembles(k, row);
  }

  // Rows that were numbered anew are found without their number, if the sheet repeats them whole.
  std::vector<Index> rows_for(Index k) const {
    std::vector<Index> rows = fitting_rows(kept_, k);
    const auto has_number = [k](const ColumnIndex* index) { return !index->rows_for(k).empty(); };
    if (rows.empty() && std::ranges::any_of(counters_, has_number) &&
        columns_.size() + 1 >= sheet_fields(table_).size()) {
      rows = fitting_rows(contents_, k);
      if (rows.size() > 1) rows.clear();
    }
    // They all agree with it in the same columns.
    if (!rows.empty() && !resembles(k, rows[0])) rows.clear();
    return rows;
  }

  // Whether the row is the sheet's after an edit.
  bool was_edited(Index k, Index row) const {
    return !contents_.empty() && fits_all(counters_, k, row) && resembles(k, row);
  }

 private:
  std::vector<Index> fitting_rows(const Indices& indices, Index k) const {
    if (indices.empty()) return {};
    std::span<const Index> narrowest = joint_.candidates(indices, k);
    for (const ColumnIndex* index : indices) {
      if (narrowest.size() > 1)
        narrowest = std::min(narrowest, index->rows_for(k),
                             [](auto a, auto b) { return a.size() < b.size(); });
    }
    std::vector<Index> rows;
    std::ranges::copy_if(narrowest, std::back_inserter(rows),
                         [&](Index row) { return fits_all(indices, k, row); });
    std::ranges::sort(rows);
    return rows;
  }

  // A long number says no more of a row than a short word does.
  static Index content_size(std::string_view cell) {
    constexpr Index of_number = 4;
    return cell_number(cell, '.') || cell_number(cell, ',') ? of_number : std::ssize(cell);
  }

  // Whether the row's content is the same, or else half of it is, in cells that few other rows
  // have. Its number in a counter is no part of that.
  bool resembles(Index k, Index row) const {
    const auto is_same = [&](const ColumnIndex& index) {
      return index.is_counter() || index.fits(k, row);
    };
    if (std::ranges::all_of(all_, is_same)) return true;
    Indices agreeing;
    Index balance = 0;
    for (std::size_t j = 0; j < all_.size(); ++j) {
      if (all_[j].is_counter()) continue;
      const Index size = content_size(sheet_.text->cell(sheet_rows_[k], columns_[j].in_sheet)) +
                         content_size(table_.text->cell(row, columns_[j].in_table));
      if (is_same(all_[j])) agreeing.push_back(&all_[j]);
      balance += is_same(all_[j]) ? size : -size;
    }
    return balance >= 0 &&
           std::ssize(fitting_rows(agreeing, k)) <= std::max<Index>(table_.rows() / 100, 1);
  }

  const Table& sheet_;
  std::span<const Index> sheet_rows_;
  const Table& table_;
  std::span<const SharedColumn> columns_;
  std::vector<ColumnIndex> all_;
  Indices kept_;  // Those that were not rewritten, which are the next two.
  Indices counters_;
  Indices contents_;
  JointIndex joint_;
};

}  // namespace

RowMatches match_rows(const Table& sheet, std::span<const Index> sheet_rows,
                      std::span<const Index> stated, const Table& table,
                      std::span<const SharedColumn> columns) {
  const Index n = std::ssize(sheet_rows);
  RowMatches matches{.was_edited = std::vector<bool>(n)};
  const auto is_unchanged = [&](Index k) {
    return stated[k] >= 0 && std::ranges::all_of(columns, [&](SharedColumn column) {
             return sheet.text->cell(sheet_rows[k], column.in_sheet) ==
                    table.text->cell(stated[k], column.in_table);
           });
  };
  if (std::ranges::all_of(all_indices(n), is_unchanged)) {
    for (const Index row : stated)
      matches.rows.emplace_back(matches.row_lists.emplace_back(1, row));
    return matches;
  }

  const RowFinder finder(sheet, sheet_rows, table, columns);
  for (Index j = 0; j < std::ssize(columns); ++j) {
    if (finder.is_rewritten(j)) matches.rewritten.push_back(columns[j]);
  }
  std::map<std::vector<std::string_view>, std::span<const Index>> by_cells;
  for (Index k = 0; k < n; ++k) {
    if (stated[k] >= 0 && finder.fits(k, stated[k])) {
      matches.rows.emplace_back(matches.row_lists.emplace_back(1, stated[k]));
      continue;
    }
    std::vector<std::string_view> cells;
    for (const SharedColumn column : columns)
      cells.push_back(sheet.text->cell(sheet_rows[k], column.in_sheet));
    const auto [entry, is_new] = by_cells.try_emplace(std::move(cells));
    if (is_new) entry->second = matches.row_lists.emplace_back(finder.rows_for(k));
    matches.rows.push_back(entry->second);
    matches.was_edited[k] =
        entry->second.empty() && stated[k] >= 0 && finder.was_edited(k, stated[k]);
  }
  return matches;
}

}  // namespace ulmus

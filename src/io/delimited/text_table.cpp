#include "io/delimited/text_table.hpp"

#include <set>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/short_decimal.hpp"

namespace ulmus {
namespace {

constexpr Index most_title_lines = 50;
constexpr Index header_sample = 1000;

std::optional<double> any_number(std::string_view cell) {
  const std::optional<double> value = feature_number(cell, '.');
  return value ? value : cell_number(cell, ',');
}

bool is_word(std::string_view cell) { return !is_missing(cell) && !any_number(cell); }

// Empty and repeated names become what pandas makes of them, so that its frames match the file.
std::vector<std::string> distinct_names(const std::vector<std::string>& header) {
  std::vector<std::string> names;
  std::set<std::string> used;
  for (const std::string& cell : header) {
    const std::string stem = cell.empty() ? fmt::format("Unnamed: {}", names.size()) : cell;
    std::string name = stem;
    for (Index copy = 1; used.contains(name); ++copy) {
      name = fmt::format("{}.{}", stem, copy > 9 ? std::ssize(names) + copy : copy);
    }
    names.push_back(*used.insert(name).first);
  }
  return names;
}

// Numbers that name columns: 0, 1, 2, or a longer run in order, such as years or wavelengths.
bool is_series(const std::vector<double>& numbers) {
  const auto broken = [&](auto order) {
    return std::ranges::adjacent_find(numbers, order) != numbers.end();
  };
  if (numbers.size() < 3) return false;
  if (numbers[0] == 0 && !broken([](double a, double b) { return b != a + 1; })) return true;
  return numbers.size() >= 12 && (!broken(std::greater_equal()) || !broken(std::less_equal()));
}

}  // namespace

TextTable::TextTable(std::string text, Dialect dialect, const ReadOptions& options,
                     const std::vector<std::string>& known_names, Extent extent)
    : text_(std::make_shared<const std::string>(std::move(text))), dialect_(std::move(dialect)) {
  dialect_.separator = options.separator ? *options.separator : likeliest_separator(*text_);
  records_ = Records(*text_, dialect_.separator, extent);
  if (records_.size() == 0) fail("the file is empty");
  cols_ = records_.usual_length();
  find_header(options, known_names);
  if (rows() == 0) fail("there is a header but no rows");
  check_lengths();
  while (cols_ > 1 && (header_.empty() || header_[cols_ - 1].empty()) &&
         has_empty_column(cols_ - 1, first_row_)) {
    --cols_;  // Trailing separators.
  }
  if (!header_.empty()) header_.resize(cols_);
  names_ = header_.empty() ? std::vector<std::string>(cols_) : distinct_names(header_);
  dialect_.decimal = options.decimal ? *options.decimal : likeliest_decimal().value_or('.');
}

TextTable::TextTable(std::string text, Extent extent, const TextTable& head,
                     const ReadOptions& options)
    : text_(std::make_shared<const std::string>(std::move(text))),
      dialect_(head.dialect_),
      records_(*text_, dialect_.separator, extent),
      cols_(head.cols_),
      header_(head.header_),
      names_(head.names_) {
  check_lengths();
  if (!options.decimal && likeliest_decimal(false).value_or(dialect_.decimal) != dialect_.decimal) {
    fail({.place = Place{.line = line(0)},
          .cause =
              phrase("from here the decimal mark differs from the one that the first rows suggest"),
          .advice = {phrase("use {}", option("decimal"))}});
  }
}

bool TextTable::read_short_decimals(Index row, std::span<const Index> columns,
                                    std::span<double> out) const {
  const PaddedCells cells = records_.padded_cells(first_row_ + row);
  const Index length = records_.length(first_row_ + row);  // Trailing empty cells may be absent.
  const char decimal = dialect_.decimal;
  for (std::size_t j = 0; j < out.size(); ++j) {
    out[j] = columns[j] < length ? short_decimal(cells[columns[j]], decimal) : not_a_number;
  }
  return true;
}

std::vector<std::string> TextTable::record_cells(Index record, Index count) const {
  std::vector<std::string> cells;
  for (Index j = 0; j < count; ++j) {
    const std::string_view text = records_.cell(record, j);
    cells.emplace_back(dialect_.verbatim ? text : unguarded(text));
  }
  return cells;
}

bool TextTable::has_empty_column(Index column, Index first_record) const {
  for (Index record = first_record; record < records_.size(); ++record) {
    if (!records_.cell(record, column).empty()) return false;
  }
  return true;
}

// Whether a record could be a title: words that do not fill the table's width.
bool TextTable::is_title(Index record) const {
  const Index filled = records_.filled_length(record);
  if (cols_ < 2 || record + 1 >= records_.size()) return false;
  if (records_.cell(record, 0).starts_with('#') && filled != cols_) return true;
  return is_word(records_.cell(record, 0)) &&
         (filled == 1 || filled > cols_ || records_.length(record) < cols_);
}

bool TextTable::is_header(Index record, const std::vector<std::string>& known_names) const {
  Index n_numeric = 0;  // Columns of numbers.
  Index n_named = 0;    // Those of them with a word on top.
  bool repeats = false;
  std::vector<double> numbers;
  const Index end = std::min(records_.size(), record + 1 + header_sample);
  for (Index j = 0; j < cols_; ++j) {
    const std::string_view top = records_.cell(record, j);
    if (is_own_column(top) || (is_word(top) && std::ranges::count(known_names, top) > 0)) {
      return true;
    }
    Index balance = 0;
    for (Index below = record + 1; below < end; ++below) {
      const std::string_view text = records_.cell(below, j);
      if (!is_missing(text)) balance += any_number(text) ? 1 : -1;
      repeats = repeats || (text == top && is_word(top));
    }
    n_numeric += balance > 0 ? 1 : 0;
    n_named += balance > 0 && is_word(top) ? 1 : 0;
    if (const auto value = any_number(top)) numbers.push_back(*value);
  }
  if (n_numeric == 0) return numbers.empty() && !repeats;
  return 2 * n_named > n_numeric || (is_series(numbers) && !repeats);
}

void TextTable::find_header(const ReadOptions& options,
                            const std::vector<std::string>& known_names) {
  Index top = 0;
  while (top < most_title_lines && is_title(top)) ++top;
  bool has_header = is_header(top, known_names);
  if (!has_header && top > 0 && options.header != false && records_.length(top - 1) > 1 &&
      records_.filled_length(top - 1) == cols_ - 1) {
    // One name short: the rows end with a separator, or start with R's row names.
    first_row_ = top--;
    header_ = record_cells(top, cols_ - 1);
    header_.insert(has_empty_column(cols_ - 1, first_row_) ? header_.end() : header_.begin(), "");
  } else {
    has_header = options.header.value_or(has_header);
    // Above a table without a header, only a lone cell or a comment is safely not a row.
    for (Index record = top - 1; record >= 0 && !has_header; --record) {
      if (records_.length(record) > 1 && !records_.cell(record, 0).starts_with('#')) top = record;
    }
    first_row_ = has_header ? top + 1 : top;
    if (has_header && records_.filled_length(top) > cols_) cols_ = records_.filled_length(top);
    if (has_header) header_ = record_cells(top, cols_);
  }
  for (Index record = 0; record < top; ++record) {
    title_.push_back(record_cells(record, records_.filled_length(record)));
  }
}

void TextTable::check_lengths() const {
  Index needed = cols_;
  while (needed > 1 && (header_.empty() || header_[needed - 1].empty()) &&
         has_empty_column(needed - 1, first_row_)) {
    --needed;
  }
  for (Index record = first_row_; record < records_.size(); ++record) {
    const Index length = records_.length(record);
    if (length < needed || (length > cols_ && records_.filled_length(record) > cols_)) {
      fail_at({.line = records_.line(record)}, "the row has {}, but the table has {}{}",
              counted(length, "cell"), counted(needed, "column"),
              length > cols_ ? "; quote any cell that holds the separator" : "");
    }
  }
}

// A cell such as 1,5 or 1.5 can be read one way only; 1,500 can be read both ways.
std::optional<char> TextTable::likeliest_decimal(bool must_settle) const {
  Index votes = 0;
  std::optional<std::pair<Index, Index>> ambiguous;
  for (Index row = 0; row < rows() && std::abs(votes) < 1000; ++row) {
    for (Index column = 0; column < cols_; ++column) {
      const std::string_view text = cell(row, column);
      if (std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; })) continue;
      const bool as_point = cell_number(text, '.').has_value();
      const bool as_comma = cell_number(text, ',').has_value();
      votes += static_cast<Index>(as_point) - static_cast<Index>(as_comma);
      if (as_point && as_comma && !ambiguous && text.find(',') != std::string_view::npos) {
        ambiguous = {row, column};
      }
    }
  }
  if (votes == 0 && ambiguous && must_settle) {
    const auto [row, column] = *ambiguous;
    fail({.place = Place{.line = line(row), .column = column + 1, .column_name = names_[column]},
          .cause =
              phrase("the comma in {} may mark decimals or thousands", shown(cell(row, column))),
          .advice = {phrase("use {} or {}", option("decimal", ","), option("decimal", "."))}});
  }
  if (votes == 0) return std::nullopt;
  return votes < 0 ? ',' : '.';
}

}  // namespace ulmus

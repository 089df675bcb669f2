#include "io/delimited/text_table.hpp"

#include <cmath>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/headers.hpp"
#include "io/short_decimal.hpp"

namespace ulmus {
namespace {

constexpr Index max_title_lines = 50;
constexpr Index max_subheaders = 3;

// Tab-separated values have no quotes by their standard, though some programs write them.
Records records_of(std::string_view text, Delimiters delimiters, Extent extent) {
  try {
    return {text, delimiters, extent};
  } catch (const Error&) {
    if (delimiters.separator != '\t') throw;
    return {text, {'\t', '\0'}, extent};
  }
}

// Whether some cell seems to start with an apostrophe, and some to end with one.
bool has_single_quotes(std::string_view text, char separator) {
  const auto has = [&](char first, char second) {
    return text.find(std::string{first, second}) != std::string_view::npos;
  };
  return (has('\n', '\'') || has(separator, '\'')) &&
         (has('\'', separator) || has('\'', '\n') || has('\'', '\r'));
}

}  // namespace

TextTable::TextTable(std::string text, Dialect dialect, const ReadOptions& options,
                     const std::vector<std::string>& known_names, Extent extent)
    : text_(std::make_shared<const std::string>(std::move(text))), dialect_(std::move(dialect)) {
  dialect_.quote = options.quote.value_or('"');
  dialect_.separator =
      options.separator ? *options.separator : likeliest_separator(*text_, dialect_.quote);
  try {
    records_ = records_of(*text_, {dialect_.separator, dialect_.quote}, extent);
    find_rows(options, known_names);
    std::string_view rest = *text_;
    const std::string_view first = take_line(rest);
    if (!options.quote && cols_ > 1 && first.starts_with('\'') && first.ends_with('\''))
      fail_at({.line = 1}, phrase("it starts and ends with an apostrophe"),
              {phrase("if those are text, use {}", option("quote", "double"))});
  } catch (const Error& error) {
    if (options.quote || !has_single_quotes(*text_, dialect_.separator)) throw;
    Message message = error.message();
    message.advice.insert(message.advice.begin(), phrase("if apostrophes enclose its cells, use {}",
                                                         option("quote", "single")));
    fail(std::move(message));
  }
}

TextTable::TextTable(const CellRows& rows, const ReadOptions& options,
                     const std::vector<std::string>& known_names)
    : dialect_{.verbatim = true, .has_separator = false}, records_(rows) {
  find_rows(options, known_names);
}

void TextTable::find_rows(const ReadOptions& options, const std::vector<std::string>& known_names) {
  if (records_.size() == 0) fail("the file is empty");
  cols_ = records_.usual_length();
  records_.drop_empty([&](Index record) { return records_.length(record) < cols_; });
  find_header(options, known_names);
  while (!header_.empty() && !options.header && std::ssize(subheaders_) < max_subheaders &&
         describes_columns(top_rows(first_row_))) {
    subheaders_.push_back(record_cells(first_row_++, cols_));
  }
  if (rows() == 0) fail("there is a header but no rows");
  check_lengths();
  const Index target = parse_index(options.target.value_or("")).value_or(0);
  while (cols_ > 1 && cols_ != target && (header_.empty() || header_[cols_ - 1].empty()) &&
         has_empty_column(cols_ - 1, first_row_)) {
    --cols_;
    has_trailing_separators_ = true;
  }
  if (!header_.empty()) header_.resize(cols_);
  names_ = header_.empty() ? std::vector<std::string>(cols_) : distinct_names(header_);
}

TextTable::TextTable(std::string text, Extent extent, const TextTable& head)
    : text_(std::make_shared<const std::string>(std::move(text))),
      dialect_(head.dialect_),
      records_(records_of(*text_, {dialect_.separator, dialect_.quote}, extent)),
      cols_(head.cols_),
      header_(head.header_),
      names_(head.names_) {
  records_.drop_empty([&](Index record) { return records_.length(record) < cols_; });
  check_lengths();
}

bool TextTable::may_have_decimals() const {
  // A cell can hold the separator only within quotes.
  return !text_ || text_->find('.') != std::string::npos ||
         text_->find(dialect_.separator == ',' ? dialect_.quote : ',') != std::string::npos;
}

bool TextTable::read_short_decimals(Index row, std::span<const Index> columns,
                                    std::span<double> out) const {
  const PaddedCells cells = records_.padded_cells(first_row_ + row);
  const Index length = records_.length(first_row_ + row);  // Trailing empty cells may be absent.
  const char decimal = dialect_.decimal;
  for (std::size_t j = 0; j < out.size(); ++j) {
    out[j] = columns[j] < length ? short_decimal(cells[columns[j]], decimal) : not_a_number;
    if (std::isnan(out[j]) && decimal == '.' && columns[j] < length) [[unlikely]]
      out[j] = long_decimal(cells[columns[j]]);
  }
  return true;
}

std::vector<std::string> TextTable::record_cells(Index record, Index count) const {
  std::vector<std::string> cells;
  for (Index j = 0; j < count; ++j) {
    const bool is_blank = records_.cell(record, j).empty();
    cells.emplace_back(is_blank ? "" : plain(records_.padded_cell(record, j)));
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

TopRows TextTable::top_rows(Index record) const {
  return {records_.size() - record, cols_,
          [this, record](Index row, Index column) { return records_.cell(record + row, column); }};
}

void TextTable::find_header(const ReadOptions& options,
                            const std::vector<std::string>& known_names) {
  Index top = 0;     // Filled records that may be a title.
  Index record = 0;  // The first that may not.
  for (; records_.is_empty(record) || (top < max_title_lines && is_title(record)); ++record)
    top += records_.is_empty(record) ? 0 : 1;
  if (!options.header && spans_columns(top_rows(record))) {
    ++top;
    ++record;
  }
  bool has_header = names_columns(top_rows(record), known_names);
  if (top == 0 && !options.header.value_or(has_header)) return;
  records_.drop_empty([record](Index above) { return above < record; });
  if (!has_header && top > 0 && options.header != false && records_.length(top - 1) > 1 &&
      records_.filled_length(top - 1) == cols_ - 1) {
    // One name short: the rows end with a separator, or start with R's row names.
    first_row_ = top--;
    header_ = record_cells(top, cols_ - 1);
    header_.insert(has_empty_column(cols_ - 1, first_row_) ? header_.end() : header_.begin(), "");
  } else {
    has_header = options.header.value_or(has_header);
    // Above a table without a header, only a lone cell or a comment is safely not a row.
    for (record = top - 1; record >= 0 && !has_header; --record) {
      if (records_.length(record) > 1 && !records_.cell(record, 0).starts_with('#')) top = record;
    }
    first_row_ = has_header ? top + 1 : top;
    if (has_header && records_.filled_length(top) > cols_) cols_ = records_.filled_length(top);
    if (has_header) header_ = record_cells(top, cols_);
  }
  for (record = 0; record < top; ++record) {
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
      Message message{.place = Place{.line = records_.line(record)},
                      .cause = phrase("the row has {}, but the table has {}",
                                      counted(length, "cell"), counted(needed, "column"))};
      if (length > cols_) message.advice = {phrase("quote any cell that holds the separator")};
      if (std::min(length, cols_) == 1 && is_word(records_.cell(record, 0)))
        message.advice.push_back(
            phrase("if each line is one text, use {}", option("separator", "tab")));
      fail(std::move(message));
    }
    Index j = 0;
    while (j < std::ssize(header_) && records_.cell(record, j) == trimmed(header_[j])) ++j;
    if (j == cols_ && cols_ > 1 && is_word(header_.back())) {
      fail_at({.line = records_.line(record)},
              phrase("the header is repeated here, as where two files were joined"),
              {phrase("remove this line")});
    }
  }
}

}  // namespace ulmus

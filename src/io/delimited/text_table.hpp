// Delimited text as a rectangle: its title, header and rows told apart.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/cells.hpp"
#include "io/delimited/records.hpp"
#include "io/headers.hpp"
#include "io/table.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {

class TextTable final : public TextCells {
 public:
  // A first row that holds one of `known_names` is a header.
  TextTable(std::string text, Dialect dialect, const ReadOptions& options,
            const std::vector<std::string>& known_names = {}, Extent extent = {});
  TextTable(const CellRows& rows, const ReadOptions& options,
            const std::vector<std::string>& known_names);
  // Further rows of the file that starts with `head`.
  TextTable(std::string text, Extent extent, const TextTable& head);

  Index rows() const { return records_.size() - first_row_; }
  Index cols() const { return cols_; }
  std::string_view cell(Index row, Index column) const override {
    const std::string_view text = records_.cell(first_row_ + row, column);
    return text.starts_with('\'') ? trimmed(plain(text)) : text;
  }
  std::string_view padded_cell(Index row, Index column) const override {
    return plain(records_.padded_cell(first_row_ + row, column));
  }
  Index line(Index row) const override { return records_.line(first_row_ + row); }
  bool may_have_decimals() const override;
  bool read_short_decimals(Index row, std::span<const Index> columns,
                           std::span<double> out) const override;

  const Records& records() const { return records_; }
  const Dialect& dialect() const { return dialect_; }
  bool has_trailing_separators() const { return has_trailing_separators_; }
  void set_decimal(char mark) { dialect_.decimal = mark; }
  // The first row of data, and those below it.
  TopRows top_rows() const { return top_rows(first_row_); }
  // The lines above the header, cut into cells.
  const std::vector<std::vector<std::string>>& title() const { return title_; }
  // As the file has it; empty if there is none.
  const std::vector<std::string>& header() const { return header_; }
  // The rows below the header that describe the columns further.
  const std::vector<std::vector<std::string>>& subheaders() const { return subheaders_; }
  // A different name for each column, or all empty if there is no header.
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::string_view plain(std::string_view text) const {
    return dialect_.verbatim ? text : unguarded(text);
  }
  std::vector<std::string> record_cells(Index record, Index count) const;
  bool is_title(Index record) const;
  TopRows top_rows(Index record) const;
  bool has_empty_column(Index column, Index first_record) const;
  void find_rows(const ReadOptions& options, const std::vector<std::string>& known_names);
  void find_header(const ReadOptions& options, const std::vector<std::string>& known_names);
  void check_lengths() const;

  std::shared_ptr<const std::string> text_;  // Null for a worksheet.
  Dialect dialect_;
  Records records_;
  Index cols_ = 0;
  Index first_row_ = 0;
  bool has_trailing_separators_ = false;
  std::vector<std::vector<std::string>> title_;
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> subheaders_;
  std::vector<std::string> names_;
};

}  // namespace ulmus

// Delimited text cut into cells, before any of them has a meaning.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

// Which of a text's records to take, and where the text is in its file.
struct Extent {
  Index max_records = -1;  // If set, they are a sample, with no empty one.
  Index lines_before = 0;
  // More text follows, so the last record may be cut short, and is then left for later.
  bool continues = false;
};

struct Delimiters {
  char separator = ',';  // ' ' stands for any run of blanks.
  char quote = '"';      // '\0' stands for none.
};

// Lines that are cut into cells already, as a worksheet's rows are.
using CellRows = std::vector<std::vector<std::string>>;

// One record's cells, with their padding.
struct PaddedCells {
  const char* text;
  const std::uint32_t* starts;

  std::string_view operator[](Index column) const {
    return {text + starts[column], starts[column + 1] - starts[column] - 1};
  }
};

// The records of a text, without blank lines or empty records at its end. They may differ in
// length.
class Records {
 public:
  Records() = default;
  // `text` must outlive the records.
  Records(std::string_view text, Delimiters delimiters, Extent extent = {});
  explicit Records(const CellRows& rows);

  Index size() const { return std::ssize(records_); }
  Index length(Index record) const { return records_[record].length; }
  // The length without trailing empty cells.
  Index filled_length(Index record) const;
  bool is_empty(Index record) const { return records_[record].is_empty; }
  // Removes the empty records that are to count as blank lines.
  void drop_empty(const std::function<bool(Index)>& is_blank_line);
  // The line on which a record starts, from 1.
  Index line(Index record) const { return records_[record].line; }
  // Without its quotes and padding. Empty beyond the record's end.
  std::string_view cell(Index record, Index column) const {
    return column < length(record) ? trimmed(padded_cells(record)[column]) : std::string_view();
  }
  // With the padding that its quotes held.
  std::string_view padded_cell(Index record, Index column) const {
    const bool has_quotes = records_[record].text == nullptr;
    return has_quotes && column < length(record) ? padded_cells(record)[column]
                                                 : cell(record, column);
  }
  PaddedCells padded_cells(Index record) const {
    const Record& at = records_[record];
    const Block& block = blocks_[at.block];
    return {at.text != nullptr ? at.text : block.unquoted.data(), &block.starts[at.first_cell]};
  }
  // The most common length of a filled record.
  Index usual_length() const;
  // How much of the text the records took, and the file's lines up to there.
  Index bytes_read() const { return bytes_read_; }
  Index lines_read() const { return lines_read_; }

 private:
  class Parser;

  // Each cell is followed by a spare byte, and each record's starts by one for the cell after it.
  struct Block {
    std::string unquoted;
    std::vector<std::uint32_t> starts;
  };
  struct Record {
    const char* text;  // Its line, or null if its cells are in the block.
    Index line;
    std::int32_t block;
    std::uint32_t first_cell;
    std::int32_t length;
    bool is_empty = false;
  };

  void read_in_order(std::string_view text, Delimiters delimiters, Extent extent);
  bool read_in_pieces(std::string_view text, Delimiters delimiters, Extent extent);

  std::vector<Block> blocks_;
  std::vector<Record> records_;
  Index bytes_read_ = 0;
  Index lines_read_ = 0;
};

// The separator that cuts the first records most evenly, and into the most numbers.
char likeliest_separator(std::string_view text, char quote = '"');

}  // namespace ulmus

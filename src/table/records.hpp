// Delimited text cut into cells, before any of them has a meaning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// The records of a text that are not blank. They may differ in length.
class Records {
 public:
  Records() = default;
  // The first `most` records. The separator ' ' stands for any run of blanks.
  Records(std::string_view text, char separator, Index most = -1);

  Index size() const { return std::ssize(lines_); }
  Index length(Index record) const { return starts_[record + 1] - starts_[record]; }
  // The length without trailing empty cells.
  Index filled_length(Index record) const;
  // The line on which a record starts, from 1.
  Index line(Index record) const { return lines_[record]; }
  // Without its quotes and padding. Empty beyond the record's end.
  std::string_view cell(Index record, Index column) const;
  // The most common length.
  Index usual_length() const;

 private:
  class Parser;

  std::string text_;
  std::vector<Index> cell_starts_{0};
  std::vector<Index> starts_{0};
  std::vector<Index> lines_;
};

// The separator that cuts the first records most evenly, and into the most numbers.
char likeliest_separator(std::string_view text);

}  // namespace ulmus

// Telling the rows that describe columns from rows of data, by the cells below them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

// A row in question, which is row 0, and the rows below it.
struct TopRows {
  Index rows = 0;
  Index cols = 0;
  std::function<std::string_view(Index row, Index column)> cell{};
};

// Neither a number nor a mark of a missing value.
bool is_word(std::string_view cell);

// Whether the row names the columns. One that holds any of `known_names` does.
bool names_columns(const TopRows& top, const std::vector<std::string>& known_names);

// Whether the row says more about the columns, as a row of units or a survey's second header does:
// it has no number, and only words that do not recur below, where numbers or categories do.
bool describes_columns(const TopRows& top);

// Whether the row is words with gaps between them, above a header that names every column.
bool spans_columns(const TopRows& top);

// Whether a row that has numbers may be a header all the same: it has words over columns of
// categories, and none of them recurs.
bool has_stray_words(const TopRows& top);

// What pandas calls a column without a name, so that its frames match the file.
std::string unnamed_column(Index position);

// What Ulmus calls it when it writes a table that had no header.
std::string numbered_column(Index position);

// Empty and repeated names become what pandas makes of them.
std::vector<std::string> distinct_names(const std::vector<std::string>& header);

}  // namespace ulmus

// Whether a table's numbers have decimal points or decimal commas.
#pragma once

#include <optional>

#include "io/table.hpp"

namespace ulmus {

// A cell such as 1,5 or 1.5 can be read one way only, and the majority of those decide. 1,500 and
// 1.500 can be read both ways.
struct DecimalEvidence {
  std::optional<char> mark{};
  // If none decides: the row and column of the first cell that leaves a doubt.
  std::optional<std::pair<Index, Index>> doubt{};
  // Whether a wrong guess there would be likely, and put a column's numbers out of order.
  bool must_ask = false;
};

DecimalEvidence decimal_evidence(const Table& table);

// Gives the table the `given` mark, or else that of the evidence. A doubt gets a warning, or an
// error if it `must_ask` and the caller `can_ask`.
void settle_decimal(Table& table, std::optional<char> given, bool can_ask);

}  // namespace ulmus

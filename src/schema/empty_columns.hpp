// Columns that hold nothing. They teach a model nothing, so it should not ask new rows for them.
#pragma once

#include <vector>

#include "schema/column_kinds.hpp"

namespace ulmus {

class EmptyColumns {
 public:
  EmptyColumns() = default;
  explicit EmptyColumns(const Features& features) { add(features); }

  // Further rows of a table, which is not an array.
  void add(const Features& features);
  // Marks them as ignored, with a note.
  void leave_out(std::vector<Column>& columns, Summary& summary) const;

 private:
  std::vector<bool> is_filled_;
};

}  // namespace ulmus

// Columns that hold nothing. They teach a model nothing, so it should not ask new rows for them.
#pragma once

#include <vector>

#include "schema/columns/features.hpp"

namespace ulmus {

class EmptyColumns {
 public:
  EmptyColumns() = default;
  explicit EmptyColumns(const Features& features) { add(features); }

  // Takes in further rows. They must not come from an array.
  void add(const Features& features);
  // Marks the empty columns as ignored, with a note.
  void leave_out(std::vector<Column>& columns, Summary& summary) const;

 private:
  std::vector<bool> is_filled_;
};

}  // namespace ulmus

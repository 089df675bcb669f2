// Labels that come in files of their own: one for each row, or a sheet of numbered rows.
#pragma once

#include "schema/labels.hpp"

namespace ulmus {

class LabelFiles {
 public:
  // Reads options.label_files. `row_shape` is the row count, or a cube's height and width.
  LabelFiles(const ReadOptions& options, const std::vector<Index>& row_shape);

  bool empty() const { return merged_.cells.empty(); }
  // The header of their labels, if they have one.
  const std::string& target_name() const { return merged_.name; }
  // Whether a column of the data holds the same labels, and so is no feature.
  bool agree_with(const TargetCells& column) const;
  // The data's own labels, which may be absent, with these added. A file with a line for each row
  // replaces labels that are complete: that is how a few of a benchmark's are chosen.
  TargetCells merged_into(TargetCells own, Summary& summary) const;

 private:
  Index n_rows_;
  TargetCells merged_;
  bool covers_rows_ = false;
};

}  // namespace ulmus

#pragma once

#include <vector>

#include "schema/columns/empty_columns.hpp"
#include "schema/dataset.hpp"

namespace ulmus {

// What a file's batches hold together: its rows, categories and classes.
class BatchSchema {
 public:
  explicit BatchSchema(const ReadRequest& request) : request_(request) {}

  void add(const Dataset& batch);
  // Call after the last batch. Reads the label files, if there are any, and says how all was read.
  Summary finish();

  Index rows() const { return n_rows_; }
  const std::vector<Column>& columns() const { return columns_; }
  // The classes, name and type of the labels, without rows.
  const Labels& kind() const { return kind_; }
  Labels labels_of(const Dataset& batch) const;

 private:
  void add_categories(const std::vector<Column>& columns);

  ReadRequest request_;
  Dataset first_;  // Without cells.
  Index n_rows_ = 0;
  std::vector<Column> columns_;
  EmptyColumns empty_;
  LabelCounts counts_;
  Labels kind_;
  Labels from_files_;
};

}  // namespace ulmus

// What a file's batches hold together: its rows, categories and classes.
#pragma once

#include "table/dataset.hpp"

namespace ulmus {

class Inventory {
 public:
  void add(const Dataset& batch, const Targets& targets, Task task);
  // Call after the last batch. Reads the label files, if there are any, and says how all was read.
  Summary finish(const ReadOptions& options);

  Index rows() const { return whole_.row_shape.at(0); }
  const std::vector<Column>& columns() const { return whole_.columns; }
  // The classes, name and type of the labels.
  const Labels& kind() const { return kind_; }
  Labels labels_of(const Dataset& batch, const Targets& targets, Task task) const;

 private:
  void add_categories(const std::vector<Column>& columns);

  Dataset whole_;  // Without values. Its labels are those of the label files.
  std::string spelling_;
  bool is_text_ = false;
  LabelCounts counts_;
  Labels kind_;
};

}  // namespace ulmus

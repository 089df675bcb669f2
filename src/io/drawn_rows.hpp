// Some rows of a file, gathered from its batches.
#pragma once

#include <memory>
#include <span>

#include "io/table.hpp"

namespace ulmus {

class DrawnCells;

class DrawnRows {
 public:
  DrawnRows();

  // Copies these rows of the file's next batch. The first batch also gives its header and dialect.
  void add(const Table& batch, std::span<const Index> rows);
  // Its sampling has the rows' positions, and the count of all rows in those batches.
  Table table() &&;

 private:
  Table table_;
  Sampling sampling_;
  Matrix<double> numbers_;
  std::shared_ptr<DrawnCells> cells_;
};

}  // namespace ulmus

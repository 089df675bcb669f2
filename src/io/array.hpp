// An array from a binary file, before it is known which axes are rows.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "io/table.hpp"

namespace ulmus {

struct Array {
  std::vector<Index> shape{};
  // Dense values are in row-major order, as one row. Float holds them if that loses nothing.
  std::variant<Matrix<float>, Matrix<double>, SparseMatrix, std::vector<std::string>> values{};
  ExactElements exact{};  // Set if it holds integers beyond 2^53.
};

// The product of `shape`. Throws if so many values could not be held.
Index element_count(const std::vector<Index>& shape);

// How an array's elements are stored.
struct ElementType {
  char kind = 'f';  // NumPy's letter: b, i, u or f.
  Index size = 8;
  bool swapped = false;  // In the other byte order.
};

// Throws unless `bytes` holds exactly the elements of `shape`.
ULMUS_API Array dense_array(std::string_view bytes, ElementType type, std::vector<Index> shape,
                            bool column_major);

// The first axis numbers the rows. Three axes are a cube of pixels, whose first two do.
Table array_table(Array array);

// Reads a cube's table as a stack of images instead: one row for each entry of its first axis.
void restack(Table& table);

// Every element as one row's label.
LabelList array_labels(const Array& array);

}  // namespace ulmus

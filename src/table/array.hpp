// An array from a binary file, before it is known which axes are rows.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "table/targets.hpp"

namespace ulmus {

struct Array {
  std::vector<Index> shape{};
  // Dense values are in row-major order, as one row. Float holds them if that loses nothing.
  std::variant<Matrix<float>, Matrix<double>, SparseMatrix, std::vector<std::string>> values{};
};

struct LabeledArray {
  Array features{};
  std::optional<Array> labels{};
};

// Which of a file's arrays a reader looks for.
enum class Wanted { features, labels };

// The product of `shape`. Throws if so many values could not be held.
Index element_count(const std::vector<Index>& shape);

// How an array's elements are stored.
struct ElementType {
  char kind = 'f';  // NumPy's letter: b, i, u or f.
  Index size = 8;
  bool swapped = false;  // In the other byte order.
};

// Throws unless `bytes` holds exactly the elements of `shape`.
Array dense_array(std::string_view bytes, ElementType type, std::vector<Index> shape,
                  bool column_major);

// Every element as one row's label.
Targets array_targets(const Array& array, const ReadOptions& options);

}  // namespace ulmus

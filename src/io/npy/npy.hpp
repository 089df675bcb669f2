// NumPy's .npy format.
#pragma once

#include "io/array.hpp"

namespace ulmus {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  ElementType type;
  std::vector<Index> shape;
  bool column_major;
  std::size_t size;  // In bytes.
};

NpyHeader parse_npy_header(std::string_view bytes);
Array parse_npy(std::string_view bytes);

// `values` is in row-major order.
std::string npy_bytes(const std::vector<Index>& shape, std::span<const double> values);
std::string npy_bytes(const std::vector<Index>& shape, std::span<const std::int64_t> values);
std::string npy_bytes(const std::vector<Index>& shape, std::span<const std::string> values);

}  // namespace ulmus

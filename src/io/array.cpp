#include "io/array.hpp"

#include <cstring>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"

namespace ulmus {
namespace {

// IEEE half precision.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const auto exponent = static_cast<int>(bits >> 10U & 0x1FU);
    const double fraction = bits & 0x3FFU;
    double value =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) value = fraction == 0 ? infinity : not_a_number;
    return bits >> 15U == 0 ? value : -value;
  }
};

template <class Stored, class T = double>
T element(std::string_view bytes, Index index, bool swapped) {
  std::array<char, sizeof(Stored)> raw{};
  std::memcpy(raw.data(), bytes.data() + index * sizeof(Stored), sizeof(Stored));
  if (swapped) std::ranges::reverse(raw);
  if constexpr (std::is_same_v<Stored, T>) return std::bit_cast<Stored>(raw);
  return static_cast<T>(static_cast<double>(std::bit_cast<Stored>(raw)));
}

// Where the elements of the first row lie in a column-major array.
std::vector<Index> column_major_offsets(const std::vector<Index>& shape) {
  std::vector<Index> offsets{0};
  Index stride = shape[0];
  for (std::size_t axis = 1; axis < shape.size(); stride *= shape[axis++]) {
    std::vector<Index> longer;
    for (const Index offset : offsets) {
      for (Index k = 0; k < shape[axis]; ++k) longer.push_back(offset + k * stride);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

template <class Stored, class T>
Matrix<T> gather(std::string_view bytes, bool swapped, const std::vector<Index>& shape,
                 bool column_major) {
  Matrix<T> values(1, element_count(shape));
  const auto at = [&](Index k) { return element<Stored, T>(bytes, k, swapped); };
  if (!column_major || shape.size() < 2) {
    parallel_rows(values.cols(), 0, [&](Index k) { values(0, k) = at(k); });
    return values;
  }
  const std::vector<Index> offsets = column_major_offsets(shape);
  const Index width = std::ssize(offsets);
  serial_chunks(shape[0], 64, [&](Index first, Index count) {
    for (Index j = 0; j < width; ++j) {
      for (Index i = first; i < first + count; ++i) values(0, i * width + j) = at(offsets[j] + i);
    }
  });
  return values;
}

template <class Stored>
Array decode(std::string_view bytes, bool swapped, std::vector<Index> shape, bool column_major) {
  std::atomic<bool> fits_float = true;
  const Index count = element_count(shape);
  constexpr bool always_fits = sizeof(Stored) <= 2 || std::is_same_v<Stored, float>;
  parallel_chunks(always_fits ? 0 : count, 1 << 16, [&](Index first, Index length) {
    bool fits = fits_float;
    for (Index k = first; k < first + length && fits; ++k) {
      const auto value = element<Stored>(bytes, k, swapped);
      fits =
          !std::isfinite(value) || (std::abs(value) < 1e38 && static_cast<float>(value) == value);
    }
    if (!fits) fits_float = false;
  });
  Array array{std::move(shape)};
  if constexpr (std::is_integral_v<Stored> && sizeof(Stored) == 8) {
    bool is_rounded = false;
    for (Index k = 0; k < count; ++k)
      is_rounded = is_rounded || std::abs(element<Stored>(bytes, k, swapped)) >= 0x1p53;
    if (is_rounded) {
      const auto whole = std::make_shared<const Matrix<Stored>>(
          gather<Stored, Stored>(bytes, swapped, array.shape, column_major));
      array.exact = [whole](Index k) { return std::to_string((*whole)(0, k)); };
    }
  }
  if (fits_float) {
    array.values = gather<Stored, float>(bytes, swapped, array.shape, column_major);
  } else {
    array.values = gather<Stored, double>(bytes, swapped, array.shape, column_major);
  }
  return array;
}

auto decoder(ElementType type) {
  const auto is = [type](char kind, Index size) { return type.kind == kind && type.size == size; };
  if (is('u', 1) || is('b', 1)) return decode<std::uint8_t>;
  if (is('u', 2)) return decode<std::uint16_t>;
  if (is('u', 4)) return decode<std::uint32_t>;
  if (is('u', 8)) return decode<std::uint64_t>;
  if (is('i', 1)) return decode<std::int8_t>;
  if (is('i', 2)) return decode<std::int16_t>;
  if (is('i', 4)) return decode<std::int32_t>;
  if (is('i', 8)) return decode<std::int64_t>;
  if (is('f', 2)) return decode<Half>;
  if (is('f', 4)) return decode<float>;
  if (is('f', 8)) return decode<double>;
  fail("the array does not hold real numbers; save it as float32 or float64");
}

// Deals dense numbers into rows of this shape.
void set_row_shape(std::vector<Index> row_shape, Table& table) {
  table.row_shape = std::move(row_shape);
  const Index n_cols = match(
      table.numbers, [](const SparseMatrix& sparse) { return sparse.cols; },
      [&]<class T>(Matrix<T>& dense) {
        dense.reshape(table.rows(), std::ssize(dense.flat()) / table.rows());
        return dense.cols();
      });
  // One more may be the target.
  if (n_cols > max_columns + 1)
    fail("there are {} columns, and the limit is {}", n_cols, max_columns);
  table.fields.assign(n_cols, {.type = CellType::number});
}

}  // namespace

Index element_count(const std::vector<Index>& shape) {
  double count = 1;
  for (const Index side : shape) {
    if (side <= 0) fail("the array is empty");
    count *= static_cast<double>(side);
  }
  require_memory({}, count * sizeof(double), "the array", {phrase("split the file")});
  return static_cast<Index>(count);
}

Array dense_array(std::string_view bytes, ElementType type, std::vector<Index> shape,
                  bool column_major) {
  const auto decode_elements = decoder(type);
  const Index expected = element_count(shape) * type.size;
  if (std::ssize(bytes) != expected) {
    fail("the array's shape calls for {} bytes, but there are {}; the file is damaged or cut short",
         expected, bytes.size());
  }
  return decode_elements(bytes, type.swapped, std::move(shape), column_major);
}

Table array_table(Array array) {
  Table table{.origin = Origin::array, .exact = array.exact, .n_axes = std::ssize(array.shape)};
  match(
      array.values,
      [](std::vector<std::string>& /*texts*/) {
        fail("the array holds text, but features must be numbers");
      },
      [&](auto& numbers) { table.numbers = std::move(numbers); });
  const Index first_axis = array.shape.empty() ? 1 : array.shape[0];
  set_row_shape(
      table.n_axes == 3 ? std::vector{first_axis, array.shape[1]} : std::vector{first_axis}, table);
  return table;
}

void restack(Table& table) { set_row_shape({table.row_shape[0]}, table); }

LabelList array_labels(const Array& array) {
  LabelList labels{.array_shape = array.shape.empty() ? std::vector<Index>{1} : array.shape};
  match(
      array.values, [&](const std::vector<std::string>& texts) { labels.cells = texts; },
      [](const SparseMatrix& /*sparse*/) {
        fail("the labels are a sparse matrix; save them as a full vector");
      },
      [&]<class T>(const Matrix<T>& dense) {
        if (!array.exact) labels.numbers.assign(dense.flat().begin(), dense.flat().end());
        for (Index k = 0; array.exact && k < dense.cols(); ++k)
          labels.cells.push_back(array.exact(k));
      });
  return labels;
}

}  // namespace ulmus

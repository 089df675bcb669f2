// Rows quantised to 16 bits. Unlike the panels of quantized.hpp, each lies in one piece, so that
// any choice of them can be multiplied where it lies.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "linalg/blas.hpp"

namespace ulmus {

// Each row is scaled to a length of almost 2^15.5 and rounded, so that no product of two overflows
// 32 bits. The rounding is dithered, or the errors of equal values would add up. Where a row is not
// finite, neither are its products.
class QuantizedRows {
 public:
  // Five deviations of a product's error, over |a| |b|.
  static constexpr double product_error = 7e-5;
  // 32 elements: word k holds elements k and k + 16.
  struct alignas(64) Line {
    std::array<std::int32_t, 16> words;
  };

  // A row must be set before it is used.
  QuantizedRows(Index rows, Index cols);
  // Sets all of the matrix's rows, in parallel.
  explicit QuantizedRows(In<float> matrix);

  Index rows() const { return std::ssize(units_); }
  Index cols() const { return cols_; }
  // The columns, filled up to whole lines.
  Index padded_cols() const { return 32 * n_lines_; }
  void set(Index row, std::span<const float> values);
  void get(Index row, std::span<double> out) const;
  std::span<const Line> lines(Index row) const {
    return {&lines_[row * n_lines_], static_cast<std::size_t>(n_lines_)};
  }
  // What an element of 1 stands for. Its rounding error has a variance of unit^2 / 6.
  double unit(Index row) const { return units_[row]; }

 private:
  Index cols_;
  Index n_lines_;
  std::unique_ptr<Line[]> lines_;  // NOLINT(*-c-arrays): a vector would write every page twice.
  std::vector<double> units_;
};

struct ChosenRows {
  const QuantizedRows& from;
  std::span<const std::int32_t> rows;
};

// out(i, j) = a[i] . b[j], on the calling thread. `a` should be the smaller choice.
void multiply(const ChosenRows& a, const ChosenRows& b, Out<double> out);

// Adds the sum over k of weights(i, k) b[k] to row i of `out`, which has b's padded columns.
void add_combinations(In<double> weights, const ChosenRows& b, Out<float> out);

}  // namespace ulmus

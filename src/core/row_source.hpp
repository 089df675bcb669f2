// Rows of numbers that a fit can read, from any thread and as often as it likes, without knowing
// how they are stored, encoded or scaled.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "ulmus/matrix.hpp"

namespace ulmus {

struct Entry {
  std::int32_t column;
  double value;

  bool operator==(const Entry&) const = default;
};

class RowSource {
 public:
  RowSource() = default;
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;
  virtual ~RowSource() = default;

  virtual Index rows() const = 0;
  virtual Index cols() const = 0;
  virtual void read(Index row, std::span<double> out) const = 0;
  virtual void read_float(Index row, std::span<float> out) const;

  // In a sparse source, a row is its entries minus shift(). Keeping the shift apart lets products
  // fold the centring in, and leave the zeros alone.
  virtual bool is_sparse() const { return false; }
  // Replaces `out`. Without an override, these are the nonzeros of read().
  virtual void read_entries(Index row, std::vector<Entry>& out) const;
  // Empty stands for zeros.
  virtual std::span<const double> shift() const { return {}; }
};

inline void read_row(const RowSource& source, Index row, std::span<double> out) {
  source.read(row, out);
}
inline void read_row(const RowSource& source, Index row, std::span<float> out) {
  source.read_float(row, out);
}

// Rows `first` onwards, as many as `out` holds.
template <class T>
void read_rows(const RowSource& source, Index first, MatrixView<T> out) {
  for (Index i = 0; i < out.rows(); ++i) read_row(source, first + i, out.row(i));
}

// All rows in one dense matrix.
template <class T>
Matrix<T> materialize(const RowSource& source);

// How many rows of `width` numbers make a tile: `wanted`, or fewer where they are very wide.
inline Index tile_rows(Index width, Index wanted) {
  constexpr Index tile_elements = Index{1} << 23;
  return std::clamp<Index>(tile_elements / std::max<Index>(width, 1), std::min<Index>(16, wanted),
                           wanted);
}

template <class T>
class MatrixRows final : public RowSource {
 public:
  explicit MatrixRows(MatrixView<const T> matrix) : matrix_(matrix) {}
  Index rows() const override { return matrix_.rows(); }
  Index cols() const override { return matrix_.cols(); }
  void read(Index row, std::span<double> out) const override {
    std::ranges::copy(matrix_.row(row), out.begin());
  }
  void read_float(Index row, std::span<float> out) const override {
    std::ranges::copy(matrix_.row(row), out.begin());
  }

 private:
  MatrixView<const T> matrix_;
};

// Some rows of another source, in the order given.
class SelectedRows final : public RowSource {
 public:
  SelectedRows(const RowSource& source, std::vector<Index> rows)
      : source_(source), rows_(std::move(rows)) {}
  Index rows() const override { return std::ssize(rows_); }
  Index cols() const override { return source_.cols(); }
  void read(Index row, std::span<double> out) const override { source_.read(rows_[row], out); }
  void read_float(Index row, std::span<float> out) const override {
    source_.read_float(rows_[row], out);
  }
  bool is_sparse() const override { return source_.is_sparse(); }
  void read_entries(Index row, std::vector<Entry>& out) const override {
    source_.read_entries(rows_[row], out);
  }
  std::span<const double> shift() const override { return source_.shift(); }

 private:
  const RowSource& source_;
  std::vector<Index> rows_;
};

}  // namespace ulmus

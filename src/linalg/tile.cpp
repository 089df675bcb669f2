#include "linalg/tile.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

template <class T>
Tile<T>::Tile(const RowSource& source, Index first, Index count) : shift_(source.shift()) {
  if (source.is_sparse()) {
    sparse_.resize(count);
    for (Index i = 0; i < count; ++i) source.read_entries(first + i, sparse_[i]);
  } else {
    dense_ = Matrix<T>(count, source.cols());
    read_rows(source, first, dense_.view());
  }
}

template <class T>
void Tile<T>::multiply(In<T> w, Out<T> out) const {
  if (sparse_.empty()) {
    gemm<T>(dense_, Op::plain, w, Op::plain, out);
    return;
  }
  std::vector<T> shifted(w.cols());
  for (Index j = 0; j < std::ssize(shift_); ++j) axpy<T>(-shift_[j], w.row(j), shifted);
  for (Index i = 0; i < out.rows(); ++i) {
    std::ranges::copy(shifted, out.row(i).begin());
    for (const Entry& entry : sparse_[i]) axpy<T>(entry.value, w.row(entry.column), out.row(i));
  }
}

template <class T>
void Tile<T>::add_transposed_product(In<T> a, Out<T> out) const {
  if (sparse_.empty()) {
    gemm<T>(dense_, Op::transpose, a, Op::plain, out, 1, 1);
    return;
  }
  std::vector<T> total(a.cols());
  for (Index i = 0; i < a.rows(); ++i) {
    axpy<T>(1, a.row(i), total);
    for (const Entry& entry : sparse_[i]) axpy<T>(entry.value, a.row(i), out.row(entry.column));
  }
  for (Index j = 0; j < std::ssize(shift_); ++j) axpy<T>(-shift_[j], total, out.row(j));
}

template <class T>
std::vector<double> Tile<T>::squared_distances(std::span<const double> point) const {
  std::vector<double> distances;
  if (sparse_.empty()) {
    std::vector<T> center(point.begin(), point.end());
    center.resize(dense_.cols());
    for (Index i = 0; i < dense_.rows(); ++i) {
      distances.push_back(squared_distance<T>(dense_.row(i), center));
    }
    return distances;
  }
  std::vector<double> center(std::max(shift_.size(), point.size()));
  axpy<double>(1, shift_, center);
  axpy<double>(1, point, center);
  const auto of_zeros = squared_norm<double>(center);
  for (const std::vector<Entry>& entries : sparse_) {
    double distance = of_zeros;
    for (const auto [column, value] : entries) {
      distance += value * (value - (center.empty() ? 0 : 2 * center[column]));
    }
    distances.push_back(std::max(distance, 0.0));
  }
  return distances;
}

template <class T>
Matrix<T> multiply_rows(const RowSource& source, In<T> w) {
  Matrix<T> out(source.rows(), w.cols());
  parallel_chunks(source.rows(), tile_rows(source.cols(), 512), [&](Index first, Index count) {
    Tile<T>(source, first, count).multiply(w, out.view().row_range(first, count));
  });
  return out;
}

std::vector<double> squared_distances(const RowSource& source, std::span<const double> point) {
  std::vector<double> distances(source.rows());
  parallel_chunks(source.rows(), 64, [&](Index first, Index count) {
    std::ranges::copy(Tile<double>(source, first, count).squared_distances(point),
                      distances.begin() + first);
  });
  return distances;
}

std::vector<double> mean_row(const RowSource& source, std::span<const double> weights) {
  const double total = weights.empty() ? static_cast<double>(source.rows()) : sum(weights);
  constexpr Index n_parts = 16;  // A fixed count keeps the threads out of the result.
  const Index chunk = std::max<Index>(4096, source.rows() / n_parts + 1);
  Matrix<double> parts(source.rows() / chunk + 1, source.cols());
  parallel_chunks(source.rows(), chunk, [&](Index first, Index count) {
    const std::span<double> part = parts.row(first / chunk);
    std::vector<double> dense(source.cols());
    std::vector<Entry> entries;
    for (Index i = first; i < first + count; ++i) {
      const double share = weight_of(weights, i) / total;
      if (source.is_sparse()) {
        source.read_entries(i, entries);
        for (const Entry& entry : entries) part[entry.column] += share * entry.value;
      } else {
        source.read(i, dense);
        axpy<double>(share, dense, part);
      }
    }
  });
  std::vector<double> mean(source.cols());
  for (Index k = 0; k < parts.rows(); ++k) axpy<double>(1, parts.row(k), mean);
  axpy<double>(-1, source.shift(), mean);
  return mean;
}

template class Tile<float>;
template class Tile<double>;
template Matrix<float> multiply_rows<float>(const RowSource&, In<float>);
template Matrix<double> multiply_rows<double>(const RowSource&, In<double>);

}  // namespace ulmus

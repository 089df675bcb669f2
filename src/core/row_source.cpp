#include "core/row_source.hpp"

#include "core/execution.hpp"

namespace ulmus {

void RowSource::read_float(Index row, std::span<float> out) const {
  thread_local std::vector<double> exact;
  exact.resize(out.size());
  read(row, exact);
  std::ranges::copy(exact, out.begin());
}

void RowSource::read_entries(Index row, std::vector<Entry>& out) const {
  thread_local std::vector<double> dense;
  dense.resize(cols());
  read(row, dense);
  out.clear();
  for (std::int32_t j = 0; j < std::ssize(dense); ++j) {
    if (dense[j] != 0) out.push_back({j, dense[j]});
  }
}

template <class T>
Matrix<T> materialize(const RowSource& source) {
  Matrix<T> matrix(source.rows(), source.cols());
  parallel_chunks(source.rows(), 256, [&](Index first, Index count) {
    read_rows(source, first, matrix.view().row_range(first, count));
  });
  return matrix;
}

template Matrix<float> materialize(const RowSource&);
template Matrix<double> materialize(const RowSource&);

}  // namespace ulmus

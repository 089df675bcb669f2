#pragma once

#include "core/sparse.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// Some rows of Samples, given in rising order. It copies them unless they are all the rows.
class Subset {
 public:
  Subset(const Samples& all, std::span<const Index> rows) : samples_(all) {
    if (std::ssize(rows) == all.rows()) return;
    const auto view =
        std::visit([&](const auto& values) { return copy(values, rows); }, all.values());
    samples_ = Samples(view, all.columns());
  }
  Subset(const Subset&) = delete;
  Subset& operator=(const Subset&) = delete;

  const Samples& samples() const { return samples_; }

 private:
  template <class T>
  Samples::Values copy(MatrixView<const T> values, std::span<const Index> rows) {
    Matrix<T>& kept = held_.emplace<Matrix<T>>(std::ssize(rows), values.cols());
    for (Index i = 0; i < kept.rows(); ++i) {
      std::ranges::copy(values.row(rows[i]), kept.row(i).begin());
    }
    return std::as_const(kept).view();
  }

  template <class T>
  Samples::Values copy(const SparseView<T>& values, std::span<const Index> rows) {
    SparseMatrix& kept = held_.emplace<SparseMatrix>(SparseMatrix{values.cols});
    for (const Index row : rows) {
      std::vector<Entry> entries;
      for (Index k = values.row_starts[row]; k < values.row_starts[row + 1]; ++k) {
        entries.push_back({values.columns[k], values.values[k]});
      }
      append_row(kept, entries);
    }
    return kept.view();
  }

  std::variant<Matrix<float>, Matrix<double>, SparseMatrix> held_;
  Samples samples_;
};

}  // namespace ulmus

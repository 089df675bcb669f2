#include "ulmus/samples.hpp"

#include "core/limits.hpp"
#include "core/match.hpp"
#include "core/messages.hpp"
#include "core/sparse.hpp"

namespace ulmus {

Samples::Samples(Values values, std::vector<Column> columns)
    : values_(values), columns_(std::move(columns)) {
  if (cols() < 0 || cols() > max_columns) {
    fail("there are {} columns, and the limit is {}", cols(), max_columns);
  }
  if (rows() < 0 || rows() > max_rows) {
    fail("there are {} rows, and the limit is {}", rows(), max_rows);
  }
  match(
      values_, []<class T>(MatrixView<T> /*dense*/) {},
      []<class T>(SparseView<T> sparse) { check_structure(sparse, "samples"); });
  if (columns_.empty()) columns_.resize(cols());
  if (std::ssize(columns_) != cols()) {
    fail("samples: {} columns are described but the values have {}", columns_.size(), cols());
  }
}

Index Samples::rows() const {
  return std::visit([](const auto& values) { return values.rows(); }, values_);
}

Index Samples::cols() const {
  return match(
      values_, []<class T>(MatrixView<T> dense) { return dense.cols(); },
      []<class T>(SparseView<T> sparse) { return sparse.cols; });
}

}  // namespace ulmus

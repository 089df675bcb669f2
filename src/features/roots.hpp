#pragma once

#include "core/row_source.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

// Each value x as sign(x) sqrt(|x|). The noise of a count or an intensity grows with it, and the
// root evens that out. Zeros and NaN stay as they are.
class RootRows final : public RowSource {
 public:
  explicit RootRows(const RowSource& source) : source_(source) {}
  Index rows() const override { return source_.rows(); }
  Index cols() const override { return source_.cols(); }
  bool is_sparse() const override { return source_.is_sparse(); }

  void read(Index row, std::span<double> out) const override {
    source_.read(row, out);
    take_roots(out);
  }

  void read_entries(Index row, std::vector<Entry>& out) const override {
    source_.read_entries(row, out);
    for (Entry& entry : out) take_roots({&entry.value, 1});
  }

 private:
  const RowSource& source_;
};

}  // namespace ulmus

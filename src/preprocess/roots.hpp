#pragma once

#include <cmath>

#include "core/row_source.hpp"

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
    for (double& value : out) value = root(value);
  }

  void read_entries(Index row, std::vector<Entry>& out) const override {
    source_.read_entries(row, out);
    for (Entry& entry : out) entry.value = root(entry.value);
  }

 private:
  static double root(double value) { return std::copysign(std::sqrt(std::abs(value)), value); }

  const RowSource& source_;
};

}  // namespace ulmus

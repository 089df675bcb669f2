#pragma once

#include <span>
#include <vector>

#include "core/row_source.hpp"
#include "features/statistics.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// A missing value becomes `fill`; then x becomes (x - offset) factor, column by column.
struct Scaling {
  std::vector<double> fill{};
  std::vector<double> offset{};
  std::vector<double> factor{};
  // Scale each row to length 1 instead.
  bool unit_norm = false;
};

enum class Units { unknown, separate, shared };

// Whether the numeric columns look like readings in one unit: pixels, an embedding, word counts.
// Standardising those would blow up their quiet columns.
Units units_of(const std::vector<ColumnStatistics>& columns,
               const std::vector<bool>& keeps_proportions);

// Scale::automatic only centres the columns of `keeps_proportions`, and those that share a unit.
// Throws if the scaled values would be out of float32's reach.
Scaling fit_scaling(Scale scale, Units units, const std::vector<ColumnStatistics>& columns,
                    const std::vector<bool>& keeps_proportions);

class ScaledRows final : public RowSource {
 public:
  ScaledRows(const RowSource& source, const Scaling& scaling);
  Index rows() const override { return source_.rows(); }
  Index cols() const override { return source_.cols(); }
  void read(Index row, std::span<double> out) const override;
  bool is_sparse() const override { return source_.is_sparse(); }
  void read_entries(Index row, std::vector<Entry>& out) const override;
  std::span<const double> shift() const override { return shift_; }

 private:
  const RowSource& source_;
  const Scaling& scaling_;
  std::vector<double> shift_;
};

}  // namespace ulmus

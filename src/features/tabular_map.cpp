#include "features/tabular_map.hpp"

#include <cmath>

#include "core/arrays.hpp"

namespace ulmus {

double TabularFeature::operator()(double x) const {
  if (std::isnan(x)) return fill;
  if (x <= knots.front()) return values.front();
  if (x >= knots.back()) return values.back();
  // A binary search without branches, which the cells would defeat.
  std::size_t k = 0;
  for (std::size_t n = knots.size() - 1; n > 1; n -= n / 2) k += knots[k + n / 2] <= x ? n / 2 : 0;
  // Halving first keeps the differences from overflowing.
  const double share = (x / 2 - knots[k] / 2) / (knots[k + 1] / 2 - knots[k] / 2);
  return std::isnan(share) ? values[k] : values[k] + share * (values[k + 1] - values[k]);
}

std::vector<Index> TabularMap::sources() const {
  return transformed(features, &TabularFeature::source);
}

void TabularRows::read(Index row, std::span<double> out) const {
  thread_local std::vector<double> cells;
  cells.resize(cells_.cols());
  cells_.read(row, cells);
  for (std::size_t j = 0; j < features_.size(); ++j)
    out[j] = features_[j](cells[features_[j].source]);
}

}  // namespace ulmus

#include "features/statistics.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"

namespace ulmus {
namespace {

// A fixed number of parts makes the sums independent of the thread count.
constexpr Index n_parts = 16;

// Calls visit(part, column, value, weight) for every value, NaN included. A sparse column's zeros
// come once for each part, with their total weight.
template <class Visit>
void for_each_value(const RowSource& source, std::span<const double> weights, Visit&& visit) {
  const Index cols = source.cols();
  const Index chunk = std::max<Index>(256, divided_up(source.rows(), n_parts));
  parallel_chunks(source.rows(), chunk, [&](Index first, Index count) {
    const Index part = first / chunk;
    std::vector<double> buffer(cols);  // A dense row, or each sparse column's stored weight.
    std::vector<Entry> entries;
    double total = 0;
    for (Index row = first; row < first + count; ++row) {
      const double weight = weight_of(weights, row);
      total += weight;
      if (source.is_sparse()) {
        source.read_entries(row, entries);
        for (const auto [column, value] : entries) {
          visit(part, column, value, weight);
          buffer[column] += weight;
        }
      } else {
        source.read(row, buffer);
#pragma omp simd
        for (Index j = 0; j < cols; ++j) visit(part, j, buffer[j], weight);
      }
    }
    for (Index j = 0; j < cols && source.is_sparse(); ++j) {
      if (buffer[j] < total) visit(part, j, 0.0, total - buffer[j]);
    }
  });
}

double column_sum(const Matrix<double>& parts, Index column) {
  double total = 0;
  for (Index part = 0; part < n_parts; ++part) total += parts(part, column);
  return total;
}

std::vector<ColumnStatistics> ranges(const RowSource& source) {
  Matrix<double> low(n_parts, source.cols(), infinity);
  Matrix<double> high(n_parts, source.cols(), -infinity);
  for_each_value(source, {}, [&](Index part, Index j, double value, double /*weight*/) {
    low(part, j) = value < low(part, j) ? value : low(part, j);
    high(part, j) = value > high(part, j) ? value : high(part, j);
  });
  std::vector<ColumnStatistics> columns(source.cols());
  for (Index j = 0; j < source.cols(); ++j) {
    for (Index part = 1; part < n_parts; ++part) {
      low(0, j) = std::min(low(0, j), low(part, j));
      high(0, j) = std::max(high(0, j), high(part, j));
    }
    if (low(0, j) <= high(0, j)) columns[j] = {.min = low(0, j), .max = high(0, j)};
  }
  return columns;
}

}  // namespace

std::vector<ColumnStatistics> column_statistics(const RowSource& source,
                                                std::span<const double> weights) {
  std::vector<ColumnStatistics> columns = ranges(source);
  const std::vector<double> origin = transformed(columns, &ColumnStatistics::midpoint);
  const std::vector<double> per_unit = transformed(columns, [](const ColumnStatistics& column) {
    return std::isnormal(column.half_range()) ? 1 / column.half_range() : 0;
  });
  Matrix<double> present(n_parts, source.cols());
  Matrix<double> zeros = present;
  Matrix<double> first = present;
  Matrix<double> second = present;
  for_each_value(source, weights, [&](Index part, Index j, double value, double weight) {
    const double scaled = (value - origin[j]) * per_unit[j];
    const double z = std::isnan(value) ? 0 : scaled;
    present(part, j) += std::isnan(value) ? 0 : weight;
    zeros(part, j) += value == 0 ? weight : 0;
    first(part, j) += weight * z;
    second(part, j) += weight * z * z;
  });
  for (Index j = 0; j < source.cols(); ++j) {
    ColumnStatistics& column = columns[j];
    column.weight = column_sum(present, j);
    if (column.weight == 0) continue;
    const double mean = column_sum(first, j) / column.weight;
    const double variance = column_sum(second, j) / column.weight - square(mean);
    column.zero_weight = column_sum(zeros, j);
    column.mean = origin[j] + mean * column.half_range();
    column.deviation = std::sqrt(std::max(variance, 0.0)) * column.half_range();
  }
  return columns;
}

ColumnStatistics pooled(const ColumnStatistics& a, const ColumnStatistics& b) {
  if (a.weight == 0 || b.weight == 0) return a.weight == 0 ? b : a;
  const double weight = a.weight + b.weight;
  const double root_a = std::sqrt(a.weight / weight);
  const double root_b = std::sqrt(b.weight / weight);
  const double between = 2 * root_a * root_b * (a.mean / 2 - b.mean / 2);
  return {weight,
          a.zero_weight + b.zero_weight,
          std::lerp(a.mean, b.mean, b.weight / weight),
          std::hypot(std::hypot(root_a * a.deviation, root_b * b.deviation), between),
          std::min(a.min, b.min),
          std::max(a.max, b.max)};
}

}  // namespace ulmus

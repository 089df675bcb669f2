#include "features/scaling.hpp"

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/names.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

// Squared and summed over the widest row, this still fits a float32.
constexpr double max_value = 1e15;

double inverse_or_zero(double spread) { return std::isnormal(spread) ? 1 / spread : 0; }

// The root of the summed variances.
double total_deviation(std::span<const ColumnStatistics> columns, std::span<const double> factor) {
  double total = 0;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    total = std::hypot(total, columns[j].deviation * (factor.empty() ? 1 : factor[j]));
  }
  return total;
}

std::vector<ColumnStatistics> varying_numbers(const std::vector<ColumnStatistics>& columns,
                                              const std::vector<bool>& keeps_proportions) {
  const auto varies = [&](Index j) { return !keeps_proportions[j] && columns[j].deviation > 0; };
  return take(columns, indices_where(std::ssize(columns), varies));
}

// Standardises, or keeps the proportions of columns that share a unit. Rows end with a mean squared
// length of 12, which gives a neuron with weights uniform on [-1, 1] an input of deviation 2.
Scaling automatic_scaling(Scaling scaling, bool shared,
                          const std::vector<ColumnStatistics>& columns,
                          const std::vector<bool>& keeps_proportions) {
  const std::vector<ColumnStatistics> numbers = varying_numbers(columns, keeps_proportions);
  const double unit = total_deviation(numbers, {}) / std::sqrt(std::ssize(numbers));
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const double spread = keeps_proportions[j] ? 1 : shared ? unit : columns[j].deviation;
    scaling.offset[j] = columns[j].mean;
    scaling.factor[j] = columns[j].deviation > 0 ? inverse_or_zero(spread) : 0;
  }
  const double gain = std::sqrt(12) * inverse_or_zero(total_deviation(columns, scaling.factor));
  for (double& factor : scaling.factor) factor = std::min(factor * gain, 1e308);
  return scaling;
}

void check_reach(Scale scale, const Scaling& scaling, std::span<const ColumnStatistics> columns) {
  double largest = 0;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (const double value : {columns[j].min, columns[j].max}) {
      largest = std::max(largest, std::abs((value - scaling.offset[j]) * scaling.factor[j]));
    }
  }
  if (largest > max_value || (largest > 0 && largest < 1 / max_value)) {
    fail(phrase("with {} the largest value is {:.3g}, which neurons cannot resolve",
                option("scale", std::string(name_of(scale))), largest),
         {phrase("use {}", option("scale", "standard"))});
  }
}

}  // namespace

Units units_of(const std::vector<ColumnStatistics>& columns,
               const std::vector<bool>& keeps_proportions) {
  constexpr std::size_t min_shared_columns = 32;
  const std::vector<ColumnStatistics> numbers = varying_numbers(columns, keeps_proportions);
  if (numbers.size() < min_shared_columns) return Units::separate;
  std::vector<double> ranges;
  double zero_share = 0;
  double largest_deviation = 0;
  for (const ColumnStatistics& column : numbers) {
    ranges.push_back(column.half_range());
    zero_share += column.zero_weight / column.weight / static_cast<double>(numbers.size());
    largest_deviation = std::max(largest_deviation, column.deviation);
  }
  const bool like_ranges = quantile(ranges, 0.5) >= quantile(ranges, 1) / 4;
  const bool like_counts = zero_share > 0.8 && largest_deviation < total_deviation(numbers, {}) / 2;
  return like_ranges || like_counts ? Units::shared : Units::separate;
}

Scaling fit_scaling(Scale scale, Units units, const std::vector<ColumnStatistics>& columns,
                    const std::vector<bool>& keeps_proportions) {
  const std::size_t n = columns.size();
  Scaling scaling{.offset = std::vector(n, 0.0),
                  .factor = std::vector(n, 1.0),
                  .unit_norm = scale == Scale::unit_norm};
  ColumnStatistics all{.min = infinity, .max = -infinity};
  for (const ColumnStatistics& column : columns) {
    scaling.fill.push_back(column.mean);
    all.min = std::min(all.min, column.min);
    all.max = std::max(all.max, column.max);
  }
  if (scale == Scale::automatic)
    return automatic_scaling(std::move(scaling), units == Units::shared, columns,
                             keeps_proportions);
  for (std::size_t j = 0; j < n; ++j) {
    const auto map = [&](double offset, double spread) {
      scaling.offset[j] = offset;
      scaling.factor[j] = inverse_or_zero(spread);
    };
    if (scale == Scale::center) map(columns[j].mean, 1);
    if (scale == Scale::standard) map(columns[j].mean, columns[j].deviation);
    if (scale == Scale::minmax) map(columns[j].midpoint(), columns[j].half_range());
    if (scale == Scale::pixel) map(all.min, 2 * all.half_range());
    if (scale == Scale::pixel_signed) map(all.midpoint(), all.half_range());
  }
  if (!scaling.unit_norm) check_reach(scale, scaling, columns);
  return scaling;
}

ScaledRows::ScaledRows(const RowSource& source, const Scaling& scaling)
    : source_(source), scaling_(scaling) {
  for (Index j = 0; j < cols() && is_sparse(); ++j) {
    shift_.push_back(scaling.offset[j] * scaling.factor[j]);
  }
}

void ScaledRows::read(Index row, std::span<double> out) const {
  source_.read(row, out);
  double bound = max_value;
  if (scaling_.unit_norm) bound = infinity;
  rescale_row({scaling_.fill, scaling_.offset, scaling_.factor, bound}, out);
  if (scaling_.unit_norm) normalize(out);
}

void ScaledRows::read_entries(Index row, std::vector<Entry>& out) const {
  if (!is_sparse()) {
    RowSource::read_entries(row, out);
    return;
  }
  source_.read_entries(row, out);
  thread_local std::vector<double> values;
  values.clear();
  for (const auto [j, value] : out) {
    values.push_back((std::isnan(value) ? scaling_.fill[j] : value) * scaling_.factor[j]);
  }
  if (scaling_.unit_norm) normalize(values);
  for (std::size_t k = 0; k < out.size(); ++k) {
    out[k].value = std::clamp(values[k], -max_value, max_value);
  }
}

}  // namespace ulmus

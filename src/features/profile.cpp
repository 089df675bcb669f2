#include "features/profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "features/fitted_cells.hpp"

namespace ulmus {
namespace {

// So few cells take no time beside a fit.
constexpr Index profiled_cells = 200'000;
// The tails count for more than their share of the rows, so they have values of their own.
constexpr std::array<double, n_typical_values> typical_quantiles{0.05, 0.3, 0.7, 0.95};
constexpr std::array<double, n_typical_values> typical_shares{0.1, 0.4, 0.4, 0.1};

void profile_numbers(const std::vector<double>& sorted, double each, Index j, Profile& profile) {
  const auto at = [&](double share) {
    return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
  };
  const auto n = static_cast<double>(sorted.size());
  for (Index k = 0, slot = -1; k < n_typical_values; ++k) {
    const double value = at(typical_quantiles[k]);
    if (k == 0 || value != profile.values(j, slot)) profile.values(j, ++slot) = value;
    profile.shares(j, slot) += typical_shares[k] * each * n;
  }
  // The range is trimmed, so that one wild cell does not hide a change of unit, and then widened.
  const double margin = at(0.995) / 4 - at(0.005) / 4;
  const double low = std::max(at(0.005) - margin, std::numeric_limits<double>::lowest());
  const double high = std::min(at(0.995) + margin, std::numeric_limits<double>::max());
  const Index n_inside =
      std::ranges::upper_bound(sorted, high) - std::ranges::lower_bound(sorted, low);
  std::ranges::copy(std::array{low, high, n - static_cast<double>(n_inside)},
                    profile.ranges.row(j).begin());
}

void profile_categories(const std::vector<double>& codes, double each, Index j, Profile& profile) {
  std::vector<double> shares(std::lround(codes.back()) + 1);
  for (const double code : codes) shares[std::lround(code)] += each;
  for (Index k = 0; k < n_typical_values; ++k) {
    const Index commonest = argmax(shares);
    profile.values(j, k) = static_cast<double>(commonest);
    profile.shares(j, k) = std::exchange(shares[commonest], 0);
  }
}

}  // namespace

Matrix<double> sampled_columns(const Samples& samples, const std::vector<Column>& fitted,
                               Index n_cells, std::uint64_t seed) {
  const Index count = std::clamp<Index>(n_cells / std::ssize(fitted), 200, 4000);
  const FittedCells cells(samples, fitted);
  const SelectedRows sample(cells, Random(seed, Stream::samples).sample(samples.rows(), count));
  return transposed<double>(materialize<double>(sample).view());
}

Profile fit_profile(const Samples& samples, const std::vector<Column>& fitted, std::uint64_t seed) {
  const Index n_columns = std::ssize(fitted);
  if (n_columns > max_profiled_columns || samples.rows() == 0) return {};
  const Matrix<double> columns = sampled_columns(samples, fitted, profiled_cells, seed);
  Profile profile{Matrix<double>(n_columns, n_range_entries),
                  Matrix<double>(n_columns, n_typical_values),
                  Matrix<double>(n_columns, n_typical_values)};
  parallel_each(n_columns, 64, [&](Index j) {
    std::vector<double> cells(columns.row(j).begin(), columns.row(j).end());
    std::erase_if(cells, [](double cell) { return std::isnan(cell); });
    profile.ranges(j, 3) = static_cast<double>(cells.size());
    profile.ranges(j, 4) = static_cast<double>(columns.cols() - std::ssize(cells));
    if (cells.empty() || has_content(fitted[j])) return;
    std::ranges::sort(cells);
    (fitted[j].kind == ColumnKind::category ? profile_categories : profile_numbers)(
        cells, ratio(1, columns.cols()), j, profile);
  });
  return profile;
}

}  // namespace ulmus

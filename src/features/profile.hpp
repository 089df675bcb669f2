// What each column held in training: its range, for drift, and typical values, for explanations.
#pragma once

#include <cstdint>
#include <vector>

#include "ulmus/samples.hpp"

namespace ulmus {

// Wider rows get no profile, which would outweigh their model.
inline constexpr Index max_profiled_columns = 4096;
inline constexpr Index n_typical_values = 4;
inline constexpr Index n_range_entries = 5;

// Each matrix has a row for each column.
struct Profile {
  // The two ends of the numbers' range; then, among the sampled cells, the count outside it, the
  // count of those with a value, and that of the gaps.
  Matrix<double> ranges{};
  // Numbers' quantiles, or the commonest categories, with the share of the rows that each stands
  // for. Gaps, and rarer categories, have the rest.
  Matrix<double> values{};
  Matrix<double> shares{};

  bool empty() const { return ranges.empty(); }
};

// Profiles the columns `fitted` on a sample of the rows.
Profile fit_profile(const Samples& samples, const std::vector<Column>& fitted, std::uint64_t seed);

// About `n_cells` cells, of 200 to 4,000 sampled rows, as columns x rows.
Matrix<double> sampled_columns(const Samples& samples, const std::vector<Column>& fitted,
                               Index n_cells, std::uint64_t seed);

}  // namespace ulmus

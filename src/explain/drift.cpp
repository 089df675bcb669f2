#include "explain/drift.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/text.hpp"
#include "schema/columns.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

// A column must have this much more of its cells outside than it had in training.
constexpr double least_drifted_share = 0.05;
constexpr std::size_t most_drift_warnings = 5;

}  // namespace

Drift::Drift(const ModelData& model) : model_(model), counts_(model.profile.ranges.rows()) {}

void Drift::add(const Samples& samples) {
  const std::vector<Column>& fitted = model_.columns();
  if (model_.profile.empty() || samples.rows() == 0) return;
  const Matrix<double> columns = sampled_columns(samples, fitted, 0);
  for (Index j = 0; j < columns.rows(); ++j) {
    // New dates are expected to be later, and the reader warns of new categories.
    if (fitted[j].kind != ColumnKind::number && fitted[j].kind != ColumnKind::duration) continue;
    const std::span<const double> range = model_.profile.ranges.row(j);
    Counts& counts = counts_[j];
    for (const double cell : columns.row(j)) {
      counts.n_cells += std::isnan(cell) ? 0 : 1;
      if ((cell < range[0] || cell > range[1]) && counts.n_outside++ == 0) counts.example = cell;
    }
  }
}

void Drift::warn_of_columns(Summary& summary) const {
  const Profile& profile = model_.profile;
  const auto share = [&](Index j) { return counts_[j].n_outside / counts_[j].n_cells; };
  // Odds of 100 to 1, over all the columns that might have drifted by chance.
  const double least_evidence = std::log(100 * static_cast<double>(counts_.size()));
  std::vector<Index> drifted = all_indices(std::ssize(counts_));
  std::erase_if(drifted, [&](Index j) {
    const double n_outside = profile.ranges(j, 2);
    const double n_cells = profile.ranges(j, 3);
    return !(share(j) >= n_outside / n_cells + least_drifted_share) ||
           log_likelihood_ratio({counts_[j].n_outside, counts_[j].n_cells}, {n_outside, n_cells}) <
               least_evidence;
  });
  std::ranges::stable_sort(drifted, std::greater(), share);
  for (const Index j : std::span(drifted).first(std::min(drifted.size(), most_drift_warnings))) {
    // The profile's range is half as wide again as that of nearly all training rows.
    const double low = profile.ranges(j, 0);
    const double high = profile.ranges(j, 1);
    const double margin = high / 6 - low / 6;
    const auto rounded = [&](double value) { return std::abs(value) < 1e-9 * margin ? 0 : value; };
    warn(summary, column_place(model_.columns(), j),
         phrase("{:.0f}% of its values, such as {:g}, lie far outside the training rows' {:g} to "
                "{:g}, so those results are guesses",
                100 * share(j), counts_[j].example, rounded(low + margin), rounded(high - margin)),
         {phrase("check its unit"), phrase("fit again with such rows")});
  }
  if (drifted.size() <= most_drift_warnings) return;
  warn(summary, {},
       phrase("the same holds for {}",
              counted(static_cast<Index>(drifted.size() - most_drift_warnings), "more column")));
}

}  // namespace ulmus

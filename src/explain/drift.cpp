#include "explain/drift.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "schema/columns/columns.hpp"
#include "trust/significance.hpp"

namespace ulmus {
namespace {

// How much more of a column's cells than in training must be far outside its range, or else in the
// tails of that range or missing.
constexpr double min_outside_share = 0.05;
constexpr double min_shifted_share = 0.25;
// Beyond the first and the last typical value.
constexpr double tail_share = 0.1;
// Of each batch. Few enough to take no time beside a prediction.
constexpr Index checked_cells = 20'000;
constexpr std::size_t max_drift_warnings = 5;

// The training values' 5% and 95% quantiles.
std::array<double, 2> usual_range(const Profile& profile, Index j) {
  Index last = n_typical_values - 1;
  while (last > 0 && profile.shares(j, last) == 0) --last;
  return {profile.values(j, 0), profile.values(j, last)};
}

}  // namespace

Drift::Drift(const ModelData& model) : model_(model), counts_(model.profile.ranges.rows()) {}

void Drift::add(const Samples& samples) {
  const std::vector<Column>& fitted = model_.columns;
  if (model_.profile.empty() || samples.rows() == 0) return;
  const Matrix<double> columns = sampled_columns(samples, fitted, checked_cells, 0);
  for (Index j = 0; j < columns.rows(); ++j) {
    // New dates are expected to be later, and the reader warns of new categories.
    const bool has_range =
        fitted[j].kind == ColumnKind::number || fitted[j].kind == ColumnKind::duration;
    const std::span<const double> range = model_.profile.ranges.row(j);
    const auto [low, high] = usual_range(model_.profile, j);
    Counts& counts = counts_[j];
    for (const double cell : columns.row(j)) {
      ++(std::isnan(cell) ? counts.n_gaps : counts.n_values);
      if (!has_range) continue;
      counts.n_in_tails += cell < low || cell > high ? 1 : 0;
      if ((cell < range[0] || cell > range[1]) && counts.n_outside++ == 0) counts.example = cell;
    }
  }
}

std::pair<double, Message> Drift::verdict(Index column) const {
  // With odds of 100 to 1, over all the columns that might have drifted by chance.
  const auto has_risen = [&](Trials now, Trials before, double margin) {
    return now.n_hits / now.count >= before.n_hits / before.count + margin &&
           log_likelihood_ratio(now, before) >= std::log(100 * static_cast<double>(counts_.size()));
  };
  const auto [n_values, n_gaps, n_outside, n_in_tails, example] = counts_[column];
  const std::span<const double> trained = model_.profile.ranges.row(column);
  const auto [low, high] = usual_range(model_.profile, column);
  const auto warning = [&](double share, const Phrase& cause, const Phrase& remedy) {
    Message message{MessageCode::warning, column_place(model_.columns, column)};
    message.cause = {fmt::format("{:.0f}% of its ", 100 * share)};
    message.cause.insert(message.cause.end(), cause.begin(), cause.end());
    message.cause.emplace_back(", so the stated confidence may not hold");
    message.advice = {remedy, phrase("fit again with such rows")};
    return std::pair(share, std::move(message));
  };
  if (has_risen({n_outside, n_values}, {trained[2], trained[3]}, min_outside_share)) {
    return warning(
        n_outside / n_values,
        phrase("values, such as {:g}, lie far outside the training rows' usual {:g} to {:g}",
               example, low, high),
        phrase("check its unit"));
  }
  if (has_risen({n_in_tails, n_values}, {tail_share * trained[3], trained[3]}, min_shifted_share)) {
    return warning(n_in_tails / n_values,
                   phrase("values lie outside the training rows' usual {:g} to {:g}", low, high),
                   phrase("check its unit"));
  }
  if (has_risen({n_gaps, n_gaps + n_values}, {trained[4], trained[4] + trained[3]},
                min_shifted_share)) {
    return warning(n_gaps / (n_gaps + n_values),
                   phrase("cells are missing or new, against {:.0f}% in training",
                          100 * trained[4] / (trained[4] + trained[3])),
                   phrase("fill them in"));
  }
  return {};
}

bool Drift::warn_of_columns(Summary& summary) const {
  std::vector<std::pair<double, Message>> drifted;
  for (Index j = 0; j < std::ssize(counts_); ++j) {
    if (auto finding = verdict(j); finding.first > 0) drifted.push_back(std::move(finding));
  }
  std::ranges::stable_sort(drifted, std::greater(), &std::pair<double, Message>::first);
  for (std::size_t k = 0; k < std::min(drifted.size(), max_drift_warnings); ++k)
    ulmus::add(drifted[k].second, summary);
  if (drifted.size() <= max_drift_warnings) return !drifted.empty();
  warn(summary, {},
       phrase("the rows also differ in {}",
              counted(static_cast<Index>(drifted.size() - max_drift_warnings), "more column")));
  return true;
}

}  // namespace ulmus

#include "explain/new_rows.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/random.hpp"
#include "core/subset.hpp"
#include "model/outliers.hpp"
#include "trust/significance.hpp"

namespace ulmus {

std::vector<Cover> NewRows::judge(const Samples& samples, Index max_judged) {
  const std::vector<Index> judged = Random(0, Stream::coverage).sample(samples.rows(), max_judged);
  std::vector<Cover> marks = row_covers(model_, Subset(samples, judged).samples());
  const std::vector<Index> outliers =
      take(judged,
           indices_where(std::ssize(marks), [&](Index i) { return marks[i] == Cover::outlier; }));
  if (examples_.empty())
    examples_ =
        example_rows(model_, samples, outliers, [this](Index row) { return n_rows_ + row; });
  n_outliers_ += ratio(std::ssize(outliers) * samples.rows(), std::ssize(judged));
  n_rows_ += samples.rows();
  n_judged_ += std::ssize(judged);
  return marks;
}

void NewRows::add(const Matrix<double>& results) {
  for (Index i = 0; i < results.rows(); ++i) {
    if (std::isnan(results(i, 0))) continue;
    ++n_results_;
    for (Index k = 0; k < std::ssize(totals_); ++k) {
      totals_[k] += results(i, k);
      variances_[k] += results(i, k) * (1 - results(i, k));
    }
  }
}

double NewRows::outlier_share() const { return n_outliers_ * ratio(1, n_rows_); }

bool NewRows::has_many_outliers() const {
  // Only some rows of a new topic are outliers, so three times the usual share is many already.
  constexpr double min_log_likelihood = 5;
  const auto trials = [](double share, Index count) {
    return Trials{share * static_cast<double>(count), static_cast<double>(count)};
  };
  return std::lround(n_outliers_) >= min_warned_outliers &&
         outlier_share() > 3 * usual_outlier_share &&
         log_likelihood_ratio(trials(outlier_share(), n_judged_),
                              trials(usual_outlier_share, model_.n_samples)) > min_log_likelihood;
}

void NewRows::warn_of_outliers(bool columns_drifted, Summary& summary) const {
  if (!has_many_outliers() ||
      (columns_drifted && std::ranges::none_of(model_.columns, has_content)))
    return;
  warn(summary, {},
       phrase("{:.0f}% of the rows are unlike the labelled ones, as a new topic or a later period "
              "would be, so the estimate does not hold for them; among them are {}",
              100 * outlier_share(), fmt::to_string(fmt::join(examples_, ", "))),
       {phrase("label some of them, and fit again")});
}

Overview NewRows::overview() const {
  Overview known{.outlier_share = outlier_share()};
  const Assessment assessment = model_.assessment.value_or(Assessment{.is_withheld = true});
  const bool holds = !assessment.is_withheld && !has_many_outliers();
  if (holds) known.estimate = assessment.estimate;
  for (std::size_t k = 0; k < totals_.size(); ++k) {
    OpenShare open{totals_[k] * ratio(1, n_results_)};
    const bool is_known = holds && !assessment.shares.empty();
    if (is_known) {
      open = moved_share(assessment.shares[k], open.share, variances_[k] * ratio(1, n_results_),
                         n_results_);
    }
    known.classes.push_back({model_.classes[k], open.share, {open.low, open.high}});
    if (is_known && model_.classifies()) known.classes[k].recall = assessment.recalls[k];
  }
  return known;
}

}  // namespace ulmus

#include "fit/assess_fit.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/provenance.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

// The fit has not seen the labels of a grid, so they can be doubted like any that were held out.
void hold_out_grid(const Targets& given, RowResults& results) {
  if (results.all.empty() || given.provenance.empty()) return;
  const std::vector<Index> rows =
      without(labeled_rows(given), labeled_rows(teaching_labels(given)));
  std::ranges::copy(rows, std::back_inserter(results.held_out.rows));
  append_rows(take(results.all, rows), results.held_out.results);
}

// Whether every fit of this kind has the unlabelled rows' results.
bool has_open_results(const ModelData& model, const RowResults& results) {
  return results.is_inferred || model.kind().calibrates_on_rows();
}

// The unlabelled rows' mean probabilities, if it has them.
std::vector<double> open_means(const ModelData& model, const Targets& given,
                               const RowResults& results) {
  const std::vector<Index> open = rows_to_label(given);
  if (open.empty() || !has_open_results(model, results)) return {};
  return mean_row(SelectedRows(MatrixRows<double>(results.all), open));
}

struct TestedLabels {
  CoveredRows covered;
  // How many labels drawn at random would test the fit as well as all the fair ones do.
  Index worth;
};

// Sets the model's assessment.
TestedLabels test_labels(GroupRows groups, const Targets& given, const RowResults& results,
                         ModelData& model) {
  TestedFit fit(given, results.held_out);
  const std::vector<Index> open = rows_to_label(given);
  if (has_open_results(model, results)) fit.inferred = take(results.all, open);
  fit.means = open_means(model, given, results);
  CoveredRows covered = cover_rows(groups, given, fit.means);
  if (covered.uncovered_share > 0 && !fit.inferred.empty())
    fit.inferred = take(results.all, covered.rows_with(Cover::covered));
  fit.refinement = results.refinement;
  fit.uncovered_share = covered.uncovered_share;
  fit.is_by_class = !open.empty() && are_by_class(given);
  fit.are_spread = covered.are_spread;
  fit.tag_thresholds = model.calibration.thresholds;
  fit.is_sample = model.n_samples > given.rows();
  model.assessment = assess(fit);
  if (model.assessment) {
    Estimate& estimate = model.assessment->estimate;
    estimate.unlabeled_rows_help = results.graph_helps && estimate.beats_guessing;
  }
  const bool look_chosen = fit.is_by_class || fit.are_spread;
  return {std::move(covered),
          fit.uncovered_share > 0 ? 0 : fit.n_independent / (look_chosen ? 3 : 1)};
}

std::vector<double> label_shares(const ModelData& model, const Targets& given) {
  const std::vector<Index> labeled = labeled_rows(given);
  if (!model.classifies()) return mean_row(MatrixRows<double>(given_results(given, labeled)));
  return transformed(stratum_sizes(given),
                     [&](Index size) { return ratio(size, std::ssize(labeled)); });
}

// Earlier rows were drawn from other rows than these, so an audit of these comes first.
bool keep_own_random_tests(const Job& job, Index min_count, Targets& given) {
  const auto is_own_draw = [](const Provenance& row) {
    return row.asked == Asked::random && !row.is_earlier;
  };
  const auto is_earlier_test = [](const Provenance& row) { return row.is_earlier && is_fair(row); };
  if (given.provenance.empty()) return false;
  const std::vector<Provenance> labels = take(given.provenance, labeled_rows(given));
  if (std::ranges::count_if(labels, is_own_draw) < min_count ||
      std::ranges::none_of(labels, is_earlier_test))
    return false;
  for (Provenance& row : given.provenance)
    row.asked = is_fair(row) && !is_own_draw(row) ? Asked::picked : row.asked;
  job.note("Only the labels that were drawn at random from this data test the fit.");
  return true;
}

// The data's labelled or unlabelled rows, and how many of them the fit has.
struct Stratum {
  Index n_fitted;
  Index n_rows = n_fitted;

  // What drawing them adds to the variance of a share.
  double variance(double share) const {
    return share * (1 - share) * (ratio(1, n_fitted) - ratio(1, n_rows));
  }
};

struct Strata {
  Stratum labeled;
  Stratum open;

  Strata(const Targets& given, const Sampling* sampling)
      : labeled{std::ssize(labeled_rows(own_labels(given)))},
        open{std::ssize(rows_to_label(given))} {
    if (sampling == nullptr) return;
    labeled.n_rows += sampling->n_labels_left_out;
    open.n_rows += sampling->n_rows - given.rows() - sampling->n_labels_left_out;
  }

  double open_part() const { return ratio(open.n_rows, open.n_rows + labeled.n_rows); }
};

// The labels are counted, and the other rows estimated. Where nothing is known of those, the share
// is their mean probability, and the interval allows for any.
std::vector<ClassEstimate> shares_of_all_rows(const ModelData& model, const Targets& given,
                                              const RowResults& results, const Strata& counts) {
  if (model.classes.empty() || model.n_samples > given.rows()) return {};
  const std::vector<double> of_labels =
      label_shares(model, counts.labeled.n_fitted == 0 ? given : own_labels(given));
  std::vector<OpenShare> shares = model.assessment.value_or(Assessment()).shares;
  if (shares.empty()) {
    const std::vector<double> means = open_means(model, given, results);
    shares =
        transformed(means.empty() ? of_labels : means, [](double mean) { return OpenShare{mean}; });
  }
  const double open_part = counts.open_part();
  std::vector<ClassEstimate> estimates;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    const auto of_all = [&](double share) { return std::lerp(of_labels[k], share, open_part); };
    const double margin =
        1.96 * std::sqrt(square(1 - open_part) * counts.labeled.variance(of_labels[k]) +
                         square(open_part) * counts.open.variance(shares[k].share));
    estimates.push_back({model.classes[k],
                         of_all(shares[k].share),
                         {std::max(of_all(shares[k].low) - margin, 0.0),
                          std::min(of_all(shares[k].high) + margin, 1.0)}});
  }
  return estimates;
}

}  // namespace

bool keep_random_tests(const Job& job, Index count, Targets& given) {
  constexpr Index min_random_labels = 10;
  const Index min_count = std::max(count + 1, min_random_labels);
  if (keep_own_random_tests(job, min_count, given)) return true;
  const std::vector<Index> labeled = labeled_rows(given);
  const auto count_of = [&](Asked asked) {
    return std::ranges::count(labeled, asked,
                              [&](Index row) { return given.provenance_of(row).asked; });
  };
  if (count_of(Asked::random) < min_count || count_of(Asked::given) == 0) return false;
  for (Provenance& row : given.provenance)
    row.asked = row.asked == Asked::given ? Asked::picked : row.asked;
  job.note(
      "Only the labels that were drawn at random test the fit: the others are no fair sample.");
  return true;
}

CoveredRows assess_fit(const Job& job, GroupRows groups, const Sampling* sampling, Targets& given,
                       RowResults& results, ModelData& model) {
  hold_out_grid(given, results);
  TestedLabels tested = test_labels(groups, given, results, model);
  CoveredRows covered = std::move(tested.covered);
  if (keep_random_tests(job, tested.worth, given))
    covered = test_labels(groups, given, results, model).covered;
  model.coverage = std::move(covered.of_groups);
  const Strata counts(given, sampling);
  model.outlier_share =
      ratio(std::ranges::count(covered.covers, Cover::outlier), std::ssize(covered.judged)) *
      counts.open_part();
  model.class_estimates = shares_of_all_rows(model, given, results, counts);
  return covered;
}

}  // namespace ulmus

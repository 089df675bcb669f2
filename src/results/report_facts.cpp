#include "results/report_facts.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/earlier_rows.hpp"
#include "core/provenance.hpp"
#include "core/random.hpp"
#include "core/subset.hpp"
#include "evaluate/label_ranking.hpp"
#include "evaluate/learning_curve.hpp"
#include "explain/reasons.hpp"
#include "explain/similar_rows.hpp"
#include "fit/fit_summary.hpp"
#include "fit/outlook.hpp"
#include "results/accepted_share.hpp"
#include "ulmus/version.hpp"

namespace ulmus {
namespace {

using Facts = nlohmann::json;

// They keep the page small and quick.
constexpr Index max_mapped_rows = 2500;
constexpr Index max_weighed_rows = 500;
constexpr Index max_checked_labels = 10;
constexpr Index max_shown_cells = 3;
// Above any label's doubt beforehand.
constexpr double min_shown_doubt = 0.1;

// The positions of the result's class or tags, the most probable first, or else its first value.
Facts answer_of(const Model& model, std::span<const double> result) {
  if (model.classes().empty()) return result[0];
  std::vector<Index> chosen = model.data().kind().chosen(result, model.data().legend());
  std::ranges::stable_sort(chosen, std::greater(), [&](Index k) { return result[k]; });
  return chosen;
}

// For each class or tag, how many of the results have it.
std::vector<Index> count_chosen(const Model& model, const Matrix<double>& results) {
  std::vector<Index> counts(model.classes().size());
  for (Index i = 0; i < results.rows(); ++i) {
    for (const Index k : model.data().kind().chosen(results.row(i), model.data().legend()))
      ++counts[k];
  }
  return counts;
}

double confidence_in(const Model& model, std::span<const double> result) {
  return model.data().kind().confidence(result, model.data().legend());
}

// For each row: whether it has a label, that label or else its result, and the confidence.
Facts answers_of(const ModelFit& fit, std::span<const Index> rows) {
  Facts answers = Facts::array();
  for (const Index& row : rows) {
    const bool is_given = fit.given.is_labeled(row);
    const Matrix<double> result =
        is_given ? given_results(fit.given, {&row, 1}) : take(fit.results.all, {&row, 1});
    answers.push_back(
        {is_given, answer_of(fit.model, result.flat()), confidence_in(fit.model, result.flat())});
  }
  return answers;
}

// For each class or tag: its name, its labels, its predictions, its share with the interval, and
// its recall.
Facts class_facts(const ModelFit& fit) {
  if (fit.model.classes().empty()) return Facts::array();
  const std::vector<Index> n_labeled =
      count_chosen(fit.model, given_results(fit.given, labeled_rows(own_labels(fit.given))));
  const std::vector<Index> n_filled = count_chosen(
      fit.model,
      take(fit.results.all, without(unlabeled_rows(fit.given), earlier_rows(fit.given))));
  Facts counts = Facts::array();
  for (const auto& [name, share, interval, recall] : overview(fit.model).classes) {
    const std::size_t k = counts.size();
    counts.push_back(
        {name, n_labeled[k], n_filled[k], share, interval, recall ? Facts(*recall) : Facts()});
  }
  return counts;
}

// For each held-out row that is a fair test: its label, its result, and the confidence.
Facts held_out_facts(const ModelFit& fit) {
  const HeldOut held_out = TestedFit(fit.given, fit.results.held_out).held_out;
  const Matrix<double> truth = given_results(fit.given, held_out.rows);
  Facts rows = Facts::array();
  for (Index i = 0; i < truth.rows(); ++i) {
    rows.push_back({answer_of(fit.model, truth.row(i)),
                    answer_of(fit.model, held_out.results.row(i)),
                    confidence_in(fit.model, held_out.results.row(i))});
  }
  return rows;
}

// For some rates: the share of the unlabelled rows that is accepted, and the mean number of tags to
// check in another. Both are null where none can be accepted.
Facts accepted_shares(const ModelFit& fit) {
  Facts shares = Facts::array();
  for (const double rate : {0.8, 0.9, 0.95, 0.99}) {
    const std::optional<Acceptance> known = fit_acceptance(fit, rate);
    if (!known) {
      shares.push_back({rate, nullptr, nullptr});
      continue;
    }
    const Index n_others = std::ranges::count(known->accepted, false);
    const double n_checked = sum(transformed(
        known->to_check, [](const auto& tags) { return static_cast<double>(tags.size()); }));
    shares.push_back(
        {rate, 1 - ratio(n_others, std::ssize(known->accepted)), n_checked * ratio(1, n_others)});
  }
  return shares;
}

// The columns in use, the most important first.
std::vector<std::pair<double, Index>> ranked_columns(const Job& job, const Model& model,
                                                     const Samples& samples) {
  std::vector<double> importance(model.columns().size());
  if (std::ranges::count_if(model.columns(), is_used) > 1 && can_explain(model)) {
    const Subset some(
        samples,
        Random(job.options.seed, Stream::samples).sample(samples.rows(), max_weighed_rows));
    importance = explain(job.context, model, some.samples()).importance;
  }
  std::vector<std::pair<double, Index>> ranked;
  for (Index j = 0; j < std::ssize(importance); ++j) {
    if (is_used(model.columns()[j]))
      ranked.emplace_back(std::isfinite(importance[j]) ? importance[j] : 0, j);
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Index>::first);
  return ranked;
}

Facts doubted_labels(const ModelFit& fit, const Samples& samples,
                     std::span<const std::pair<double, Index>> shown) {
  const Review ranked = rank_labels(fit);
  const std::vector<Column>& columns = fit.model.columns();
  const FittedCells source(samples, columns);
  std::vector<double> cells(columns.size());
  Facts labels = Facts::array();
  for (Index i = 0; i < std::min(max_checked_labels, std::ssize(ranked.rows)); ++i) {
    if (!(ranked.doubts[i] >= min_shown_doubt)) break;
    const Index row = ranked.rows[i];
    source.read(row, cells);
    Facts& entry = labels.emplace_back(
        Facts{{"row", fit.position(row) + 1},
              {"given", answer_of(fit.model, given_results(fit.given, {&row, 1}).flat())},
              {"suggested", answer_of(fit.model, ranked.suggested.row(i))},
              {"doubt", ranked.doubts[i]}});
    for (const auto& [importance, j] : shown) {
      const bool is_text = has_content(columns[j]) && !std::isnan(cells[j]);
      entry["cells"].push_back(is_text ? source.content(j).cells[std::lround(cells[j])]
                                       : value_text(columns[j], cells[j]));
    }
  }
  return labels;
}

// A sample in which the labelled rows have up to a fifth of the places to themselves.
std::vector<Index> mapped_rows(const Job& job, const ModelFit& fit) {
  const Index count = max_held_rows(fit.model, max_mapped_rows);
  Random random(job.options.seed, Stream::samples);
  const std::vector<Index> labeled = labeled_rows(own_labels(fit.given));
  std::vector<Index> rows = random.sample(labeled, count / 5);
  const std::vector<Index> rest = without(all_indices(count_own_rows(fit.given)), rows);
  std::ranges::copy(random.sample(rest, count - std::ssize(rows)), std::back_inserter(rows));
  std::ranges::sort(rows);
  return rows;
}

}  // namespace

std::string report_facts(const Job& job, const std::string& title, const FitInputs& inputs,
                         const ModelFit& fit, Workspaces& workspaces) {
  const Samples& samples = inputs.samples;
  const Model& model = fit.model;
  const Index n_earlier =
      std::ssize(labeled_rows(fit.given)) - std::ssize(labeled_rows(own_labels(fit.given)));
  Facts facts{{"title", fit.sampling == nullptr ? title
                                                : fmt::format("{}: a sample of its {} rows", title,
                                                              fit.sampling->n_rows)},
              {"version", version()},
              {"target", model.target_name()},
              {"has_tags", fit.given.task() == Task::multilabel},
              {"n_rows", count_own_rows(fit.given)},
              {"n_labeled", model.info().n_labeled - n_earlier},
              {"n_earlier", n_earlier},
              {"classes", class_facts(fit)},
              {"held_out", held_out_facts(fit)},
              {"accepted", accepted_shares(fit)},
              {"warnings", warning_texts(job.summary)},
              {"outlier_share", overview(model).outlier_share},
              {"outlook", outlook_of(job, inputs, fit, workspaces).advice},
              {"no_estimate", reason_for_no_estimate(fit)},
              {"estimate", nullptr},
              {"curve", Facts::array()}};
  if (const std::optional<Estimate> expected = estimate(model)) {
    facts["estimate"] = {{"score", expected->score},
                         {"interval", expected->interval},
                         {"baseline", expected->baseline},
                         {"n_held_out", expected->n_held_out},
                         {"helps", expected->unlabeled_rows_help}};
  }
  const auto ranked = ranked_columns(job, model, samples);
  for (const auto& [importance, j] : ranked)
    facts["columns"].push_back({column_title(model.columns(), j), importance});
  facts["doubted"] = doubted_labels(
      fit, samples, std::span(ranked).first(std::min(max_shown_cells, std::ssize(ranked))));
  if (const std::optional<Estimate> expected = estimate(model)) {
    std::vector<CurvePoint> curve =
        learning_curve(job, samples, fit.given, inputs.graph, workspaces);
    // It ends at the estimate for all the labels.
    if (!curve.empty()) {
      curve.push_back({std::ssize(labeled_rows(teaching_labels(fit.given))), expected->score,
                       expected->interval});
    }
    for (const auto& [n_labels, score, interval] : curve)
      facts["curve"].push_back({n_labels, score, interval[0], interval[1]});
  }
  const std::vector<Index> rows = mapped_rows(job, fit);
  const Matrix<double> positions = row_map(job.context, model, Subset(samples, rows).samples());
  facts["positions"] = std::vector(positions.flat().begin(), positions.flat().end());
  facts["mapped"] = answers_of(fit, rows);
  return facts.dump(-1, ' ', true, Facts::error_handler_t::replace);
}

}  // namespace ulmus

// Computes all that the report shows. The host only draws it, from JSON.
#include "ulmus/report.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/fit_summary.hpp"
#include "api/label_ranking.hpp"
#include "api/learning_curve.hpp"
#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "core/subset.hpp"
#include "explain/reasons.hpp"
#include "explain/similar_rows.hpp"
#include "io/host.hpp"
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

// A class's position, or the first value.
double answer_of(const Model& model, std::span<const double> result) {
  return model.classes().empty() ? result[0] : static_cast<double>(argmax(result));
}

// For each row: whether it has a label, that label or else its result, and the confidence.
Facts answers_of(const Training& training, const Matrix<double>& results,
                 std::span<const Index> rows) {
  Facts answers = Facts::array();
  for (const Index row : rows) {
    answers.push_back({training.given.is_labeled(row), answer_of(training.model, results.row(row)),
                       std::ranges::max(results.row(row))});
  }
  return answers;
}

Facts class_counts(const Training& training) {
  const std::vector<std::vector<Index>> labeled = strata(training.given);
  std::vector<Index> n_filled(labeled.size());
  for (const Index row : unlabeled_rows(training.given))
    ++n_filled[argmax(training.results.row(row))];
  Facts counts = Facts::array();
  for (std::size_t k = 0; k < training.model.classes().size(); ++k)
    counts.push_back({training.model.classes()[k], labeled[k].size(), n_filled[k]});
  return counts;
}

// For each held-out row: its label, its result, and the confidence.
Facts held_out_facts(const Training& training) {
  const HeldOut& held_out = training.held_out;
  const Matrix<double> truth = given_results(training.given, held_out.rows);
  Facts rows = Facts::array();
  for (Index i = 0; i < truth.rows(); ++i) {
    rows.push_back({answer_of(training.model, truth.row(i)),
                    answer_of(training.model, held_out.results.row(i)),
                    std::ranges::max(held_out.results.row(i))});
  }
  return rows;
}

// For some rates, the share of the unlabelled rows that is accepted; null with too few labels.
Facts accepted_shares(const Training& training) {
  const std::vector<Index> open = unlabeled_rows(training.given);
  const Matrix<double> results =
      open.empty() ? training.held_out.results : take(training.results, open);
  Facts shares = Facts::array();
  if (training.model.classes().empty() || results.empty()) return shares;
  for (const double rate : {0.8, 0.9, 0.95, 0.99}) {
    const Acceptance own = accept(training.model, results, rate);
    const Facts share = ratio(std::ranges::count(own.accepted, true), results.rows());
    shares.push_back({rate, own.summary.messages.empty() ? share : Facts()});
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

Facts doubted_labels(const Training& training, const Samples& samples,
                     std::span<const std::pair<double, Index>> shown) {
  const Review ranked = rank_labels(training.given, training.held_out);
  const std::vector<Column>& columns = training.model.columns();
  const FittedCells source(samples, columns);
  std::vector<double> cells(columns.size());
  Facts labels = Facts::array();
  for (Index i = 0; i < std::min(max_checked_labels, std::ssize(ranked.rows)); ++i) {
    if (!(ranked.doubts[i] >= min_shown_doubt)) break;
    const Index row = ranked.rows[i];
    source.read(row, cells);
    Facts& entry = labels.emplace_back(
        Facts{{"row", row + 1},
              {"given", answer_of(training.model, given_results(training.given, {&row, 1}).flat())},
              {"suggested", answer_of(training.model, ranked.suggested.row(i))},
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
std::vector<Index> mapped_rows(const Job& job, const Training& training) {
  const Index count = max_held_rows(training.model, max_mapped_rows);
  Random random(job.options.seed, Stream::samples);
  const std::vector<Index> labeled = labeled_rows(training.given);
  std::vector<Index> rows = take(labeled, random.sample(std::ssize(labeled), count / 5));
  const std::vector<Index> rest = without(all_indices(training.given.rows()), rows);
  std::ranges::copy(take(rest, random.sample(std::ssize(rest), count - std::ssize(rows))),
                    std::back_inserter(rows));
  std::ranges::sort(rows);
  return rows;
}

Facts fit_facts(const Job& job, const Training& training, const Samples& samples,
                const SparseMatrix* graph) {
  const Model& model = training.model;
  Facts facts{{"version", version()},
              {"target", model.target_name()},
              {"n_rows", samples.rows()},
              {"n_labeled", model.info().n_labeled},
              {"classes", class_counts(training)},
              {"held_out", held_out_facts(training)},
              {"accepted", accepted_shares(training)},
              {"warnings", warning_texts(job.summary)},
              {"estimate", nullptr},
              {"curve", Facts::array()}};
  if (const std::optional<Estimate> own = estimate(model)) {
    facts["estimate"] = {{"score", own->score},
                         {"interval", own->interval},
                         {"baseline", own->baseline},
                         {"helps", own->unlabeled_rows_help}};
  }
  const auto ranked = ranked_columns(job, model, samples);
  for (const auto& [importance, j] : ranked)
    facts["columns"].push_back({column_title(model.columns(), j), importance});
  facts["doubted"] = doubted_labels(
      training, samples, std::span(ranked).first(std::min(max_shown_cells, std::ssize(ranked))));
  for (const auto& [n_labels, score, interval] :
       learning_curve(job, samples, training.given, graph))
    facts["curve"].push_back({n_labels, score, interval[0], interval[1]});
  return facts;
}

}  // namespace

void Report::save(const std::filesystem::path& path) const { write_file(path, html); }

Report report(const Context& context, const std::string& title, const Samples& samples,
              const Labels& labels, const Options& options, const SparseMatrix* graph) {
  validate(options);
  refuse(options.task == Task::multilabel, "a report is of classes or values, and not tags");
  refuse(host() == nullptr, "{} needs Python's libraries; use the command from pip install '{}'",
         option("report"), "ulmus[page]");
  const DrawReport draw = host()->open_report();
  Call call(context, options);
  const Job& job = call.job();
  const Checked inputs = checked_inputs(job, samples, labels, graph);
  const Training training = train(job, inputs.samples, inputs.targets, graph, true);
  summarize_fit(job, training);
  Labeling labeling = labeling_of(training);

  Facts facts = fit_facts(job, training, inputs.samples, graph);
  facts["title"] = title;
  const std::vector<Index> rows = mapped_rows(job, training);
  const Matrix<double> positions =
      row_map(context, training.model, Subset(samples, rows).samples());
  facts["positions"] = std::vector(positions.flat().begin(), positions.flat().end());
  facts["mapped"] = answers_of(training, labeling.transduction, rows);
  std::string html = draw(facts.dump(-1, ' ', true, Facts::error_handler_t::replace));
  labeling.summary = call.finish();
  return {std::move(labeling), std::move(html)};
}

}  // namespace ulmus

// The estimate, acceptance, intervals, drift, review, explanations and the report.
#pragma once

#include "conversions.hpp"

namespace ulmus {

inline void bind_assessment(nb::module_& module) {
  using EstimateFields = std::tuple<double, std::pair<double, double>, double, Index, bool, bool>;
  module.def("estimate", [](const Model& model) -> std::optional<EstimateFields> {
    const std::optional<Estimate> result = estimate(model);
    if (!result) return std::nullopt;
    return EstimateFields(result->score, {result->interval[0], result->interval[1]},
                          result->baseline, result->n_held_out, result->beats_guessing,
                          result->unlabeled_rows_help);
  });
  module.def("accept", [](const Model& model, const Input<double, 2>& probabilities, double rate) {
    const Acceptance result = accept(model, view_of(probabilities), rate);
    return std::pair(
        to_array(std::vector<std::uint8_t>(result.accepted.begin(), result.accepted.end())),
        result.summary);
  });
  module.def("intervals", [](const Model& model, const Input<double, 2>& values, double coverage) {
    Intervals result = prediction_intervals(model, view_of(values), coverage);
    return std::pair(to_array(std::move(result.lower)), to_array(std::move(result.upper)));
  });
  module.def(
      "check_drift",
      [](const Model& model, const Samples& samples, const Run& run) {
        return check_drift(run.context, model, samples);
      },
      WithoutGil());
}

inline void bind_inspection(nb::module_& module) {
  module.def(
      "review",
      [](const Run& run, const Samples& samples, const Labels& labels, const Settings& settings,
         const SparseMatrix* graph) {
        Review result = without_gil(
            [&] { return review(run.context, samples, labels, options_of(settings), graph); });
        return std::tuple(to_array(result.rows), to_array(result.doubts),
                          to_array(result.suggested), result.summary);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "explain",
      [](const Run& run, const Model& model, const Samples& samples,
         const Input<double, 2>& probabilities) {
        const Explanation result = explain(run.context, model, samples, view_of(probabilities));
        std::vector<std::string> texts;
        std::vector<std::vector<std::tuple<Index, std::string, double>>> reasons;
        for (const std::vector<Reason>& row : result.reasons) {
          texts.push_back(to_text(model, row));
          reasons.emplace_back();
          for (const auto& [column, value, effect] : row)
            reasons.back().emplace_back(column, value, effect);
        }
        return std::tuple(std::move(texts), std::move(reasons), result.importance);
      },
      WithoutGil());
  module.def(
      "nearest_labeled",
      [](const Run& run, const Model& model, const Samples& samples, const Labels& labels) {
        return nearest_labeled(run.context, model, samples, labels);
      },
      WithoutGil());
  module.def(
      "report",
      [](const Run& run, const Samples& samples, const Labels& labels, const Settings& settings,
         const SparseMatrix* graph, const std::string& title) {
        return report(run.context, title, samples, labels, options_of(settings), graph).html;
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), WithoutGil());
}

}  // namespace ulmus

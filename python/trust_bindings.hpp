// The estimate, shares, outliers, acceptance, intervals, drift, review, explanations and the
// report.
#pragma once

#include "conversions.hpp"

namespace ulmus {

// A vector would become a list of as many objects.
struct RowCovers {
  std::vector<Cover> of_rows;
};

inline void bind_assessment(nb::module_& module) {
  using EstimateFields = std::tuple<double, std::pair<double, double>, double, Index, bool, bool>;
  module.def("estimate", [](const Model& model) -> std::optional<EstimateFields> {
    const std::optional<Estimate> result = estimate(model);
    if (!result) return std::nullopt;
    return EstimateFields(result->score, {result->interval[0], result->interval[1]},
                          result->baseline, result->n_held_out, result->beats_guessing,
                          result->unlabeled_rows_help);
  });
  nb::class_<ClassEstimate>(module, "ClassEstimate")
      .def_ro("name", &ClassEstimate::name)
      .def_ro("share", &ClassEstimate::share)
      .def_prop_ro(
          "interval",
          [](const ClassEstimate& self) { return std::pair(self.interval[0], self.interval[1]); })
      .def_ro("recall", &ClassEstimate::recall);
  nb::class_<Overview>(module, "Overview")
      .def_ro("classes", &Overview::classes)
      .def_ro("outlier_share", &Overview::outlier_share);
  module.def("overview", nb::overload_cast<const Model&>(overview));
  module.def(
      "overview_of_rows",
      [](const Run& run, const Model& model, const Samples& samples) {
        return overview(run.context, model, samples);
      },
      WithoutGil());
  nb::class_<RowCovers>(module, "Covers").def("outliers", [](const RowCovers& self) {
    std::vector<std::uint8_t> marks;
    marks.reserve(self.of_rows.size());
    for (const Cover cover : self.of_rows) marks.push_back(cover == Cover::outlier ? 1 : 0);
    return to_array(std::move(marks));
  });
  module.def(
      "covers",
      [](const Run& run, const Model& model, const Samples& samples) {
        return RowCovers{covers(run.context, model, samples)};
      },
      WithoutGil());
  module.def("accept", [](const Model& model, const Input<double, 2>& probabilities, double rate,
                          const RowCovers& rows) {
    const Acceptance result = accept(model, view_of(probabilities), rate, rows.of_rows);
    return std::tuple(
        to_array(std::vector<std::uint8_t>(result.accepted.begin(), result.accepted.end())),
        result.to_check, result.summary);
  });
  module.def("intervals", [](const Model& model, const Input<double, 2>& values, double coverage,
                             const RowCovers& rows) {
    Intervals result = prediction_intervals(model, view_of(values), coverage, rows.of_rows);
    return std::tuple(to_array(std::move(result.lower)), to_array(std::move(result.upper)),
                      result.summary);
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

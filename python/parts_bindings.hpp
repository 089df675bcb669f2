// Fitting in parts, for ulmus.dask. Questions and answers travel as pickles.
#pragma once

#include "conversions.hpp"
#include "methods/parts.hpp"

namespace ulmus {

inline void bind_messages(nb::module_& module) {
  using Numbers = std::vector<double>;
  using Table = Input<double, 2>;
  using QuestionState =
      std::tuple<int, std::vector<Index>, std::vector<Index>, std::optional<Model>, Numbers>;
  nb::class_<Question>(module, "Question")
      .def("__getstate__",
           [](const Question& self) {
             return QuestionState(static_cast<int>(self.topic), self.ranks, self.starts, self.model,
                                  self.target_scales);
           })
      .def("__setstate__", [](Question& self, const QuestionState& state) {
        const auto& [topic, ranks, starts, model, scales] = state;
        new (&self) Question{static_cast<Topic>(topic), ranks, starts, model, scales};
      });
  nb::class_<Answer>(module, "Answer")
      .def(nb::init<>())
      .def(
          "add", [](Answer& self, const Answer& later) { add_answer(later, self); }, WithoutGil())
      .def("__getstate__",
           [](const Answer& self) {
             return std::tuple(to_array(self.statistics), to_array(self.stacked),
                               to_array(self.gram), to_array(self.cross), self.totals,
                               self.farthest);
           })
      .def("__setstate__",
           [](Answer& self, const std::tuple<Table, Table, Table, Table, Numbers, double>& state) {
             const auto& [statistics, stacked, gram, cross, totals, farthest] = state;
             new (&self) Answer{matrix_of(statistics),
                                matrix_of(stacked),
                                matrix_of(gram),
                                matrix_of(cross),
                                totals,
                                farthest};
           });
}

inline void bind_parts(nb::module_& module) {
  bind_messages(module);
  module.def("answer", [](const Run& run, const Question& question,
                          const std::vector<Column>& columns, Index number, const Samples& samples,
                          const Labels& labels, const Input<double, 2>& certainty) {
    const MatrixView<const double> view(certainty.data(), static_cast<Index>(certainty.shape(0)),
                                        static_cast<Index>(certainty.shape(1)));
    const nb::gil_scoped_release released;
    return answer(run.context, question, columns, {number, samples, labels, view});
  });
  module.def(
      "fit_in_parts",
      [](const Run& run, const Survey& survey, const std::vector<Column>& columns,
         const Labels& kind, const Settings& settings, bool inferred) {
        Fit result =
            fit_in_parts(run.context, survey, columns, kind, options_of(settings), inferred);
        return std::pair(std::move(result.model), std::move(result.summary));
      },
      WithoutGil());
}

}  // namespace ulmus

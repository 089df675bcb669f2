// Fitting in parts, for ulmus.dask. Requests and replies travel as pickles.
#pragma once

#include <vector>

#include "conversions.hpp"
#include "outofcore/parts.hpp"

namespace ulmus {

template <class Body>
nb::class_<Body> bind_pickled(nb::module_& module, const char* name) {
  return nb::class_<Body>(module, name)
      .def("__getstate__",
           [](const Body& self) {
             const std::vector<std::uint8_t> bytes = serialize(self);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Body& self, const nb::bytes& bytes) {
        Body body;
        deserialize({static_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, body);
        new (&self) Body(std::move(body));
      });
}

inline void bind_parts(nb::module_& module) {
  bind_pickled<Request>(module, "Request");
  bind_pickled<Reply>(module, "Reply")
      .def(nb::init<>())
      .def(
          "merge", [](Reply& self, const Reply& later) { merge(later, self); }, WithoutGil());
  module.def("reply_of", [](const Run& run, const Request& request,
                            const std::vector<Column>& columns, Index number,
                            const Samples& samples, const Labels& labels, bool classifies,
                            const Input<double, 2>& probabilities) {
    const MatrixView<const double> view(probabilities.data(),
                                        static_cast<Index>(probabilities.shape(0)),
                                        static_cast<Index>(probabilities.shape(1)));
    const nb::gil_scoped_release released;
    return reply_of(run.context, request, columns,
                    {number, samples, labels, classifies ? Task::classify : Task::regress, view});
  });
  module.def(
      "fit_in_parts",
      [](const Run& run, const MapReduce& ask, const std::vector<Column>& columns,
         const Labels& kind, const Settings& settings, bool inferred) {
        Fit result = fit_in_parts(run.context, ask, columns, kind, options_of(settings), inferred);
        return std::pair(std::move(result.model), std::move(result.summary));
      },
      WithoutGil());
}

}  // namespace ulmus

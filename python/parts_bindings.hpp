// Fitting in parts, for ulmus.dask. Schemas, requests and replies travel as pickles.
#pragma once

#include <vector>

#include "api/frames.hpp"
#include "conversions.hpp"
#include "outofcore/parts.hpp"
#include "outofcore/sample.hpp"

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
        new (&self)
            Body(deserialize<Body>({static_cast<const std::uint8_t*>(bytes.data()), bytes.size()}));
      });
}

inline void bind_part_schema(nb::module_& module) {
  bind_pickled<PartSchema>(module, "PartSchema")
      .def(nb::init<>())
      .def_static("of_first", first_schema)
      .def_static("of_samples", nb::overload_cast<const Samples&>(schema_of))
      .def_static("of_labels", nb::overload_cast<const Labels&>(schema_of))
      .def_ro("columns", &PartSchema::columns)
      .def_ro("n_rows", &PartSchema::n_rows)
      .def("merge", [](PartSchema& self, const PartSchema& later) { merge(later, self); })
      .def("finish", [](PartSchema& self, CellType labels) {
        Summary summary;
        leave_out_empty_columns(self, summary);
        std::vector<std::string> classes =
            classes_of(self, [&](const auto& spellings, const auto& sizes) {
              return label_classes(spellings, sizes, labels, false, summary);
            });
        return std::pair(std::move(classes), std::move(summary));
      });
}

inline void bind_sample(nb::module_& module) {
  module.def("sample_capacity", [](const Run& run, const PartSchema& whole) {
    return sample_capacity(run.context, whole);
  });
  module.def(
      "sampled_rows",
      [](const PartSchema& whole, Index capacity, const Settings& settings, Index first_row,
         const Labels& labels) {
        return sampled_rows(whole, capacity, options_of(settings).seed, first_row, labels);
      },
      WithoutGil());
  // In place, as `sample` keeps the cells alive.
  module.def("screen_sample", [](Samples& sample, const PartSchema& whole) {
    Summary summary;
    sample = screened_sample(sample, whole, summary);
    return summary;
  });
  module.def("set_sampling",
             [](Labels& labels, const PartSchema& whole, std::vector<Index> positions) {
               if (labels.rows() < whole.n_rows)
                 labels.sampling = {std::move(positions), whole.n_rows,
                                    whole.n_labeled - schema_of(labels).n_labeled};
             });
  module.def("part_results", [](const Labels& labels, const Model& model, const Samples& samples,
                                const Run& run) {
    return to_array(without_gil([&] { return part_results(run.context, model, samples, labels); }));
  });
}

inline void bind_parts(nb::module_& module) {
  bind_part_schema(module);
  bind_sample(module);
  bind_pickled<Request>(module, "Request");
  bind_pickled<Reply>(module, "Reply")
      .def(nb::init<>())
      .def(
          "merge", [](Reply& self, const Reply& later) { merge(later, self); }, WithoutGil());
  module.def(
      "reply_of",
      [](const Run& run, const Request& request, const PartSchema& whole, Index number,
         const Samples& samples, const Labels& labels) {
        const Task task = labels.classes.empty()  ? Task::regress
                          : labels.values.empty() ? Task::classify
                                                  : Task::multilabel;
        return reply_of(run.context, request, whole.columns, {number, samples, labels, task});
      },
      WithoutGil());
  module.def(
      "fit_in_parts",
      [](const Run& run, const MapReduce& ask, const PartSchema& whole, const Labels& kind,
         const Settings& settings) {
        return pair_of(fit_in_parts(run.context, ask, whole.columns, kind, options_of(settings)));
      },
      WithoutGil());
}

}  // namespace ulmus

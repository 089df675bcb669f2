// The module ulmus._core: the public C++ interface on NumPy arrays.
#include "api/ablation.hpp"
#include "conversions.hpp"
#include "core/capabilities.hpp"
#include "core/execution.hpp"
#include "core/files.hpp"
#include "core/names.hpp"
#include "frames_bindings.hpp"
#include "host_bindings.hpp"
#include "messages_bindings.hpp"
#include "page_bindings.hpp"
#include "parts_bindings.hpp"
#include "schema/columns/categories.hpp"
#include "session_bindings.hpp"
#include "trust_bindings.hpp"

namespace ulmus {
namespace {

Settings settings_of(const Options& options) {
  Settings settings;
  for (const OptionField& field : option_fields()) settings.emplace(field.name, field.get(options));
  return settings;
}

template <class T>
void bind_constructors(nb::class_<Samples>& samples) {
  samples.def(
      "__init__",
      [](Samples* self, const Input<T, 2>& values, std::vector<Column> columns) {
        new (self) Samples(view_of(values), std::move(columns));
      },
      nb::arg().noconvert(), nb::arg(), nb::keep_alive<1, 2>());
  samples.def(
      "__init__",
      [](Samples* self, const Input<T, 1>& values, const Input<std::int32_t, 1>& columns,
         const Input<Index, 1>& row_starts, Index n_cols) {
        new (self)
            Samples(SparseView<T>{n_cols, span_of(row_starts), span_of(columns), span_of(values)});
      },
      nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(), nb::arg(),
      nb::keep_alive<1, 2>(), nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>());
}

void set_provenance(Labels& labels, const std::vector<std::string>& ways,
                    const Input<double, 1>& weights, const Input<Index, 1>& entities,
                    const std::optional<Input<double, 1>>& times) {
  labels.provenance.clear();
  for (std::size_t row = 0; row < ways.size(); ++row) {
    const std::optional<Asked> asked = named<Asked>(ways[row]);
    if (!asked) throw Error("asked holds a word that no ulmus_asked has: " + printable(ways[row]));
    labels.provenance.push_back({*asked, weights(row), entities(row)});
    if (times) labels.provenance.back().time = (*times)(row);
  }
}

void bind_data(nb::module_& module) {
  nb::enum_<ColumnKind>(module, "ColumnKind")
      .value("number", ColumnKind::number)
      .value("category", ColumnKind::category)
      .value("ignored", ColumnKind::ignored)
      .value("date", ColumnKind::date)
      .value("duration", ColumnKind::duration)
      .value("text", ColumnKind::text)
      .value("image", ColumnKind::image);
  nb::enum_<LabelType>(module, "LabelType")
      .value("text", LabelType::text)
      .value("integer", LabelType::integer)
      .value("real", LabelType::real)
      .value("boolean", LabelType::boolean);
  nb::enum_<Selection>(module, "Selection")
      .value("informative", Selection::informative)
      .value("random", Selection::random)
      .value("audit", Selection::audit);
  nb::class_<Column>(module, "Column")
      .def_ro("name", &Column::name)
      .def_ro("kind", &Column::kind)
      .def_ro("categories", &Column::categories)
      .def_ro("unit", &Column::unit);
  nb::class_<Samples> samples(module, "Samples");
  bind_constructors<float>(samples);
  bind_constructors<double>(samples);
  samples.def_prop_ro("columns", &Samples::columns);

  nb::class_<Labels>(module, "Labels")
      .def(nb::init<>())
      .def_rw("classes", &Labels::classes)
      .def_rw("name", &Labels::name)
      .def_rw("type", &Labels::type)
      .def("set_indices",
           [](Labels& self, const Input<std::int32_t, 1>& a) { self.indices = vector_of(a); })
      .def("set_values",
           [](Labels& self, const Input<double, 2>& a) { self.values = matrix_of(a); })
      .def("set_weights",
           [](Labels& self, const Input<double, 1>& a) { self.weights = vector_of(a); })
      .def("set_provenance", set_provenance, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def_prop_ro("n_rows", &Labels::rows);
  nb::class_<SparseMatrix>(module, "Graph")
      .def("__init__",
           [](SparseMatrix* self, const Input<double, 1>& values,
              const Input<std::int32_t, 1>& columns, const Input<Index, 1>& row_starts,
              Index n_cols) {
             new (self)
                 SparseMatrix{n_cols, vector_of(row_starts), vector_of(columns), vector_of(values)};
           })
      .def("arrays", [](const SparseMatrix& self) {
        return std::tuple(to_array(self.values), to_array(self.columns), to_array(self.row_starts));
      });
}

template <auto Method>
auto apply(const Model& model, const Samples& samples, const Run& run) {
  return to_array(without_gil([&] { return (model.*Method)(samples, run.context); }));
}

void bind_model(nb::module_& module) {
  module.def("hashed_category", hashed_category);
  module.def("write_private", [](const std::filesystem::path& path, const nb::bytes& bytes) {
    write_file(path, {bytes.c_str(), bytes.size()}, Readers::owner);
  });
  nb::class_<Model>(module, "Model")
      .def_static("load", nb::overload_cast<const std::filesystem::path&>(&Model::load))
      .def("__getstate__",
           [](const Model& self) {
             const std::vector<std::byte> bytes = self.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__",
           [](Model& self, const nb::bytes& bytes) {
             new (&self) Model(Model::load(std::as_bytes(std::span(bytes.c_str(), bytes.size()))));
           })
      .def_prop_ro("classes", &Model::classes)
      .def_prop_ro("thresholds", &Model::thresholds)
      .def_prop_ro("label_type", &Model::label_type)
      .def_prop_ro("columns", &Model::columns)
      .def_prop_ro("settings", [](const Model& self) { return settings_of(self.options()); })
      .def_prop_ro("c", [](const Model& self) { return self.info().C; })
      .def_prop_ro("activation", [](const Model& self) { return self.info().activation; })
      .def_prop_ro("n_hidden", [](const Model& self) { return self.info().n_hidden; })
      .def_prop_ro("n_outputs", [](const Model& self) { return self.info().n_outputs; })
      .def_prop_ro("is_autoencoder", [](const Model& self) { return self.info().is_autoencoder; })
      .def_prop_ro("is_clustering", is_clustering)
      .def("predict_proba", apply<&Model::predict_proba>)
      .def("predict_values", apply<&Model::predict_values>)
      .def("transform", apply<&Model::transform>);
  nb::class_<PartialState>(module, "PartialState")
      .def(nb::init<>())
      .def_prop_ro("model", [](const PartialState& self) { return self.model.value(); })
      .def("__getstate__",
           [](const PartialState& self) {
             return std::tuple(self.model, to_array(self.gram), to_array(self.cross),
                               to_array(self.sample));
           })
      .def("__setstate__",
           [](PartialState& self, const std::tuple<std::optional<Model>, Input<double, 2>,
                                                   Input<double, 2>, Input<double, 2>>& state) {
             new (&self) PartialState{std::get<0>(state), matrix_of(std::get<1>(state)),
                                      matrix_of(std::get<2>(state)), matrix_of(std::get<3>(state))};
           });
}

void bind_fits(nb::module_& module) {
  module.def("capability_matrix", &capability_matrix);
  module.def("require_support", [](const std::string& task, const std::string& capability) {
    require_support(options_of({{"task", task}}).task, capability);
  });
  nb::class_<Run>(module, "Run")
      .def(nb::init<std::optional<int>, std::optional<std::int64_t>,
                    std::optional<decltype(Context::progress)>>(),
           nb::arg().none(), nb::arg().none(), nb::arg().none())
      .def("cancel", [](Run& self) { self.cancelled = true; });

  module.def(
      "fit",
      [](const Run& run, const Samples& samples, const Labels& labels, const Settings& settings) {
        return pair_of(fit(run.context, samples, labels, options_of(settings)));
      },
      WithoutGil());
  module.def(
      "fit_autoencoder",
      [](const Run& run, const Samples& samples, const Settings& settings) {
        return pair_of(fit_autoencoder(run.context, samples, options_of(settings)));
      },
      WithoutGil());
  module.def(
      "partial_fit",
      [](const Run& run, const Samples& samples, const Labels& labels, const Settings& settings,
         PartialState state) {
        Summary summary = partial_fit(run.context, samples, labels, options_of(settings), state);
        return std::pair(std::move(state), std::move(summary));
      },
      WithoutGil());
  module.def(
      "build_graph",
      [](const Run& run, const Samples& samples, const Settings& settings) {
        Graph result = build_graph(run.context, samples, options_of(settings));
        return std::pair(std::move(result.weights), std::move(result.summary));
      },
      WithoutGil());
  module.def(
      "label",
      [](const Run& run, const Samples& samples, const Labels& labels, const Settings& settings,
         const SparseMatrix* graph) {
        Labeling result = without_gil(
            [&] { return label(run.context, samples, labels, options_of(settings), graph); });
        return std::tuple(result.model, result.summary, to_array(std::move(result.transduction)),
                          result.contradicted);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("label_without", [](const Run& run, const Samples& samples, const Labels& labels,
                                 const Settings& settings, const std::vector<std::string>& stages) {
    return to_array(label_without(run.context, samples, labels, options_of(settings), stages));
  });
  module.def(
      "suggest",
      [](const Run& run, const Samples& samples, const Labels& labels, Index count,
         Selection selection, const Settings& settings, const SparseMatrix* graph) {
        const Suggestions result =
            suggest(run.context, samples, labels, count, selection, options_of(settings), graph);
        std::vector<double> weights;
        weights.reserve(result.provenance.size());
        for (const Provenance& row : result.provenance) weights.push_back(row.weight);
        return std::pair(result.rows, weights);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
      WithoutGil());
}

void bind_clusters(nb::module_& module) {
  nb::class_<Cluster>(module, "Cluster")
      .def_ro("rows", &Cluster::rows)
      .def_ro("keywords", &Cluster::keywords);
  nb::class_<Clustering>(module, "Clustering")
      .def_ro("model", &Clustering::model, nb::rv_policy::copy)
      .def_ro("summary", &Clustering::summary)
      .def_ro("clusters", &Clustering::clusters)
      .def_ro("indices", &Clustering::indices);
  module.def(
      "cluster",
      [](const Run& run, const Samples& samples, std::optional<Index> count,
         const Settings& settings) {
        return cluster(run.context, samples, count, options_of(settings));
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), WithoutGil());
}

}  // namespace
}  // namespace ulmus

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
  ulmus::bind_messages(module);
  module.def("version", ulmus::version);
  module.def("default_threads", ulmus::default_threads);
  module.def("default_settings", [] { return ulmus::settings_of({}); });
  ulmus::bind_data(module);
  ulmus::bind_frames(module);
  ulmus::bind_host(module);
  ulmus::bind_model(module);
  ulmus::bind_fits(module);
  ulmus::bind_clusters(module);
  ulmus::bind_assessment(module);
  ulmus::bind_inspection(module);
  ulmus::bind_parts(module);
  ulmus::bind_session(module);
  ulmus::bind_page(module);
}

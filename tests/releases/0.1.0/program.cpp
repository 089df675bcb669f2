// Uses the C++ interface of release 0.1.0, in the current folder. Usage: program THIS_FOLDER
#include <cstdlib>
#include <iostream>
#include <ulmus/ulmus.hpp>
#include <utility>

#define CHECK(condition) check(condition, #condition)

namespace {

using namespace ulmus;

void check(bool holds, const char* text) {
  if (holds) return;
  std::cerr << "failed: " << text << '\n';
  std::exit(1);  // NOLINT(concurrency-mt-unsafe)
}

template <class Exception, class Work>
bool throws(Work work, std::string_view text) {
  try {
    work();
  } catch (const Exception& error) {
    return std::string_view(error.what()).find(text) != std::string_view::npos;
  }
  return false;
}

void use_files(const std::string& folder) {
  const ReadOptions reading{.task = Task::classify,
                            .target = "kind",
                            .label_files = {folder + "/sheet.csv"},
                            .unlabeled = {"?"},
                            .ignore = {"price"},
                            .categorical = {"zone"},
                            .separator = ',',
                            .decimal = '.',
                            .header = true,
                            .encoding = "UTF-8",
                            .verbatim = false};
  const DataFile data(folder + "/partly.csv", reading, std::nullopt, Context{});
  const std::vector<std::string>& notes = data.summary().notes;
  CHECK(notes.at(0).starts_with("Read 36 rows") && data.summary().warnings.empty());
  CHECK(data.samples().columns().at(3).kind == ColumnKind::category);
  CHECK(data.labels().type == LabelType::text && data.labels().is_labeled(0));

  const Labeling result = label({}, data.samples(), data.labels(), {}, nullptr);
  const Model& model = result.model;
  CHECK(result.summary.converged && result.summary.seconds > 0 && result.contradicted.empty());
  CHECK(model.classes().at(most_probable(result.transduction).at(35)) == "oak");
  check_writable("out.csv");
  data.write("out.csv", Results{result.transduction, model.classes(), true});
  const Suggestions next = suggest({}, data.samples(), data.labels(), 3, Selection::informative);
  data.write_sheet("next.csv", next.rows);
  CHECK(DataFile("next.csv").samples().rows() == 3);

  const DataFile all(folder + "/table.csv", {}, Layout{model.columns(), model.target_name(), true});
  CHECK(evaluate({}, model, TestSet{all.samples(), all.labels()}).accuracy > 0.8);
  const Fit trained = fit_file({}, folder + "/table.csv", {}, {.method = Method::elm}, nullptr);
  CHECK(!predict_file({}, trained.model, folder + "/table.csv", {}, "out.csv", true).notes.empty());
  CHECK(throws<FileError>([] { DataFile("absent.csv").samples(); }, "absent.csv"));
}

struct Clusters {
  Clusters() {
    for (Index i = 0; i < x.rows(); ++i) {
      x(i, i % 2) = 5 + static_cast<float>(i % 7) / 7;
      x(i, 2) = static_cast<float>(i % 5) / 5;
      labels.indices.push_back(static_cast<std::int32_t>(i % 2));
    }
  }

  Matrix<float> x{40, 3};
  Labels labels{.classes = {"0", "1"}, .name = "side", .type = LabelType::integer};
};

void use_models(const Clusters& data) {
  Index n_reports = 0;
  const Context context{.threads = 1,
                        .max_memory = 1 << 30,
                        .progress = [&](std::string_view, double) { ++n_reports; },
                        .cancelled = [] { return false; }};
  const Options options{.method = Method::pelm,
                        .task = Task::classify,
                        .n_hidden = 8,
                        .activation = Activation::sigmoid,
                        .C = {1, 10},
                        .scale = Scale::standard,
                        .n_components = 2,
                        .class_weight = ClassWeight::balanced,
                        .ensemble = Ensemble::voting,
                        .n_members = 3,
                        .rescale_hidden = true,
                        .seed = 2,
                        .precision = Precision::float64};
  validate(options);
  const auto [fitted, summary] = fit(context, data.x, data.labels, options);
  fitted.save("model.ulmus");
  const Model model = Model::load(Model::load("model.ulmus").to_bytes());
  CHECK(n_reports > 0 && model.options() == options && model.label_type() == LabelType::integer);
  CHECK(model.predict(data.x, context) == data.labels.indices);
  CHECK(model.predict_proba(data.x).cols() == 2 && model.predict_values(data.x).rows() == 40);
  const ModelInfo info = model.info();
  CHECK(info.format_version >= 1 && info.n_samples == 40 && info.n_labeled == 40);
  CHECK(info.n_features == 3 && info.n_components == 2 && info.n_networks == 3 && info.C);
  CHECK(info.n_hidden == 8 && info.n_outputs == 2 && info.activation == "sigmoid");

  const Model encoder = fit_autoencoder({}, data.x, {.n_hidden = 4}).model;
  CHECK(encoder.info().is_autoencoder && encoder.transform(data.x).cols() == 4);
  PartialState state;
  for (int batch = 0; batch < 2; ++batch) {
    partial_fit({}, data.x, data.labels, {.method = Method::elm, .n_hidden = 8}, state);
  }
  CHECK(state.model->info().n_samples == 80 && !state.gram.empty() && !state.cross.empty());

  Labels values{.values = Matrix<double>(40, 1), .weights = std::vector(40, 2.0)};
  for (Index i = 0; i < 40; ++i) values.values(i, 0) = data.x(i, 0);
  CHECK(evaluate({}, data.x, values, {.task = Task::regress}, {.holdout = 0.25}).r2 > 0.9);
}

void use_graphs(const Clusters& data) {
  const Options options{.method = Method::selm,
                        .graph = GraphKind::knn,
                        .n_neighbors = 4,
                        .kernel_width = 1,
                        .graph_weights = GraphWeights::symmetric,
                        .formulation = Formulation::propagate,
                        .smoothness = {0.1}};
  const Graph graph = build_graph({}, data.x, options);
  write_graph("graph.mtx", graph.weights);
  const SparseMatrix weights = read_graph("graph.mtx");
  CHECK(weights == graph.weights && Samples(weights.view()).cols() == 40);
  const Evaluation scores =
      evaluate({}, data.x, data.labels, options,
               {.transductive = true, .labels_per_class = 5, .repeats = 2}, nullptr, &weights);
  CHECK(scores.n_splits == 2 && scores.n_scored == 60 && scores.accuracy > 0.9);
  CHECK(scores.confusion.rows() == 2 && scores.per_class.at(1).support == 30);
}

void use_options_and_errors(const Clusters& data) {
  Options options;
  set_option(options, "l1_alpha", "0.2");
  Index n_changed = 0;
  for (const OptionField& field : option_fields()) n_changed += field.get(options) != field.get({});
  CHECK(options.l1_alpha == 0.2 && n_changed == 1);
  CHECK(throws<OptionError>([&] { validate(options); }, "--l1-alpha"));
  CHECK(throws<Cancelled>([&] { fit({.cancelled = [] { return true; }}, data.x, data.labels); },
                          "cancelled"));
  CHECK(throws<std::runtime_error>([] { throw OptionError(std::string("mine")); }, "mine"));
  CHECK(throws<Error>([] { throw FileError("mine"); }, "mine"));
  CHECK(printable("\x1b") == "\\x1b" && !version().empty());

  const Summary summary{{"a"}, {}, true, 1};
  CHECK(summary.notes.size() == 1 && summary.converged && summary.seconds == 1);
  Matrix<double> rows(12, 2, 0.5);
  for (Index i = 0; i < 12; ++i) rows(i, 0) = static_cast<double>(i);
  std::vector<Column> columns{{"id", ColumnKind::number, {}}, {"x"}};
  const std::vector<std::string> left_out =
      leave_out_identifiers(Samples(std::as_const(rows).view(), columns), columns);
  CHECK(left_out.size() == 1 && columns[0].kind == ColumnKind::ignored);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  use_files(argv[1]);
  const Clusters data;
  use_models(data);
  use_graphs(data);
  use_options_and_errors(data);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

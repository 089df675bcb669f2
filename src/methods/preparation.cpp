#include "methods/preparation.hpp"

#include "core/arrays.hpp"
#include "core/labels.hpp"
#include "core/names.hpp"
#include "core/options.hpp"
#include "core/sparse.hpp"
#include "core/text.hpp"

namespace ulmus {

namespace {

std::string scaling_text(Scale scale, const InputMap& map) {
  if (map.units == Units::unknown) return fmt::format("scaled as '{}'", name_of(scale));
  if (map.units == Units::separate) return "standardised";
  return map.takes_roots ? "square-rooted and centred, as they appear to be counts or intensities"
                         : "centred, as they appear to share a unit";
}

}  // namespace

Labels without_weightless(const Labels& labels) {
  std::vector<Index> weightless = all_indices(labels.rows());
  std::erase_if(weightless, [&](Index row) { return weight_of(labels.weights, row) > 0; });
  if (std::ssize(weightless) == labels.rows()) fail("every row's weight is zero");
  return without_empty_classes(hiding(labels, weightless));
}

void require_labels(const Labels& labels, Task task, Index n_labeled) {
  const std::string place =
      labels.name.empty() ? "" : fmt::format("column {}: ", shown(labels.name));
  if (n_labeled == 0) {
    fail(
        "{}no row has a label; label a few rows, or say where the labels are with --target or "
        "--labels",
        place);
  }
  if (task == Task::classify && labels.classes.size() == 1) {
    fail(
        "{}the labelled rows have only one class, {}; label a row of each class, or say where the "
        "labels are with --target",
        place, shown(labels.classes[0]));
  }
}

Labels usable_labels(const Labels& labels, Task task, Index n_rows) {
  check_labels(labels, task, n_rows);
  if (n_rows == 0) fail("there are no rows");
  Labels usable = without_weightless(labels);
  require_labels(usable, task, std::ssize(labeled_rows(usable)));
  return usable;
}

void check_graph(const SparseMatrix* graph, const Options& options, Index n_rows) {
  if (graph == nullptr) return;
  if (!uses_graph(options))
    fail<OptionError>("this method uses no graph; use --method selm or auto");
  check_structure(graph->view(), "the graph");
  if (graph->rows() != n_rows || graph->cols != n_rows) {
    fail("the graph is {} x {}, but there are {}", graph->rows(), graph->cols,
         counted(n_rows, "row"));
  }
  if (!all_finite(graph->values)) fail("the graph has a weight that is not finite");
}

InputMap fit_input_map(const Job& job, const Samples& samples, std::span<const double> weights,
                       std::optional<Index> usual_components, WholeStatistics whole) {
  InputMap map{samples.columns()};
  const std::vector<bool> is_one_hot = one_hot_mask(map.columns);
  if (is_one_hot.empty()) fail("there is no feature column to learn from");
  if (samples.rows() == 0) fail("there are no rows");
  const EncodedRows encoded(samples, map.columns);
  if (!whole.columns) {
    whole.weight = weights.empty() ? static_cast<double>(samples.rows()) : sum(weights);
    whole.columns = [&](bool roots) {
      return roots ? column_statistics(RootRows(encoded), weights)
                   : column_statistics(encoded, weights);
    };
  }
  std::vector<ColumnStatistics> statistics = whole.columns(false);
  if (job.options.scale == Scale::automatic) map.units = units_of(statistics, is_one_hot);
  map.takes_roots = classifies_automatically(job.options) && map.units == Units::shared &&
                    std::ranges::min(statistics, {}, &ColumnStatistics::min).min >= 0;
  if (map.takes_roots) statistics = whole.columns(true);
  map.scaling = fit_scaling(job.options.scale, map.units, statistics, is_one_hot);
  job.note("Features are {}.", scaling_text(job.options.scale, map));
  const Index n_gappy = std::ranges::count_if(statistics, [&](const ColumnStatistics& column) {
    return column.weight < whole.weight * (1 - 1e-9);
  });
  if (n_gappy > 0) job.note("Gaps in {} are filled with the mean.", counted(n_gappy, "column"));
  if (std::ranges::all_of(statistics, [](const auto& column) { return column.deviation == 0; })) {
    job.warn("all rows have the same features, so nothing tells them apart");
  }

  const Index count = job.options.n_components.value_or(usual_components.value_or(encoded.cols()));
  if (count < encoded.cols()) {
    Projection projection =
        fit_components(job.context, MappedRows(samples, map).features(), weights,
                       std::min(count, samples.rows()), job.options.seed);
    map.projection = std::move(projection);
    job.note("They are projected on {}.",
             counted(map.projection->directions.cols(), "principal component"));
  }
  return map;
}

}  // namespace ulmus

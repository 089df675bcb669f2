#include "ulmus/suggest.hpp"

#include "auto/kmeans.hpp"
#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/labels.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "graph/propagation/diffusion.hpp"
#include "methods/automatic.hpp"
#include "methods/preparation.hpp"
#include "methods/views.hpp"
#include "trust/splits.hpp"

namespace ulmus {
namespace {

// Clusters are found among a sample of this many rows, or of four for each suggestion.
constexpr Index clustered_rows = 10'000;

// Each node as the average of those around it, which draws it towards the middle of its class.
// The walk is short beside the way from one of `n_centers` to the next.
Matrix<double> smoothed_view(const Job& job, const MappedRows& rows, const LabelGraph& graph,
                             Index n_centers) {
  const Matrix<float> view = similarity_view(job, rows, graph.groups.first_row);
  const Index steps = std::lround(std::sqrt(ratio(view.rows(), n_centers)) / 3);
  return diffuse(job.context, random_walk(graph.weights), converted<double>(leading_columns(view)),
                 std::clamp<Index>(steps, 1, 20), job.options.precision);
}

std::vector<Index> informative_rows(const Job& job, const Samples& samples, const Labels& labels,
                                    Index count, const SparseMatrix* given) {
  const InputMap map = fit_input_map(job, samples, labels.weights, kept_components);
  const MappedRows rows(samples, map);
  const LabelGraph graph = make_label_graph(job, rows, labels, given);
  const std::vector<Index> labeled = labeled_rows(graph.given);
  Random random(job.options.seed, Stream::suggestions);
  std::vector<Index> open = without(all_indices(graph.weights.rows()), labeled);
  open = take(open, random.sample(std::ssize(open), std::max(clustered_rows, 4 * count)));
  count = std::min(count, std::ssize(open));
  if (count == 0) return {};

  std::vector<double> doubt(open.size(), 1);
  if (labels.classes.size() > 1) {
    const Matrix<double> probabilities = infer_classes(job, rows, graph);
    for (std::size_t i = 0; i < open.size(); ++i) {
      doubt[i] = 1.01 - std::ranges::max(probabilities.row(open[i]));
    }
  }
  const Matrix<double> points = smoothed_view(job, rows, graph, count + std::ssize(labeled));
  const std::vector<Index> chosen =
      representatives(job.context, take(points, open), doubt, take(points, labeled), count, random);
  return take(graph.groups.first_row, take(open, chosen));
}

}  // namespace

Suggestions suggest(const Context& context, const Samples& samples, const Labels& labels,
                    Index count, Selection selection, const Options& options,
                    const SparseMatrix* graph) {
  const Stopwatch stopwatch;
  validate(options);
  if (count < 1) fail<OptionError>("the number of suggestions must be at least 1");
  check_labels(labels, options.task, samples.rows());
  check_graph(graph, options, samples.rows());
  const ThreadScope threads(context);
  Suggestions result;
  const Job job{context, options, result.summary};
  const std::vector<Index> open = without(all_indices(samples.rows()), labeled_rows(labels));
  if (open.empty())
    fail(
        "every row has a label already; use --target none if the last column is a feature, or "
        "--unlabeled to say what marks a missing label");

  if (selection == Selection::random) {
    result.rows = take(open, Random(options.seed, Stream::audit).sample(std::ssize(open), count));
  } else if (is_regression(labels)) {
    // Quantities give no doubt to weigh by, so their rows only count as covered.
    Labels covered{{""}, std::vector(samples.rows(), unlabeled)};
    for (const Index row : labeled_rows(labels)) covered.indices[row] = 0;
    result.rows = informative_rows(job, samples, covered, count, graph);
  } else {
    result.rows = informative_rows(job, samples, without_weightless(labels), count, graph);
  }
  if (std::ssize(result.rows) < count) {
    job.note("Only {} can be suggested.", counted(std::ssize(result.rows), "unlabelled row"));
  }
  result.summary.seconds = stopwatch.seconds();
  return result;
}

}  // namespace ulmus

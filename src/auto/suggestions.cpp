#include "auto/suggestions.hpp"

#include <cmath>

#include "auto/infer.hpp"
#include "auto/kmeans.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "features/views.hpp"
#include "graph/propagation/diffusion.hpp"

namespace ulmus {
namespace {

// Each node as the average of those around it, which draws it towards the middle of its class.
Matrix<double> smoothed_view(const Job& job, const Workspace& workspace, Index n_centers) {
  const NodeGraph& graph = workspace.graph();
  const Matrix<float> view = similarity_view(job, workspace.rows(), graph.nodes.first_row);
  const Index steps =
      std::lround(std::sqrt(ratio(view.rows(), n_centers)) / tuning::smoothing_step_divisor);
  return RandomWalk(graph.weights, job.options.precision)
      .diffuse(job.context, converted<double>(leading_columns(view)),
               std::clamp<Index>(steps, 1, tuning::max_diffusion_steps));
}

}  // namespace

std::vector<Index> rows_without_image(const Samples& samples) {
  std::vector<Index> rows;
  const auto* values = std::get_if<MatrixView<const double>>(&samples.values());
  const auto image = std::ranges::find(samples.columns(), ColumnKind::image, &Column::kind);
  for (Index row = 0; values != nullptr && image != samples.columns().end() && row < samples.rows();
       ++row) {
    if (std::isnan((*values)(row, image - samples.columns().begin()))) rows.push_back(row);
  }
  return rows;
}

Targets classes_to_cover(const Targets& targets) {
  const auto as_one_class = [&](const ValueTargets& /*own*/) {
    ClassTargets covered{.names = {""}, .indices = std::vector(targets.rows(), unlabeled)};
    for (const Index row : labeled_rows(targets)) covered.indices[row] = 0;
    return Targets{std::move(covered)};
  };
  return match(targets.kind, as_one_class,
               [&](const ClassTargets& /*own*/) { return without_weightless(targets); });
}

std::vector<Index> informative_rows(const Job& job, const Workspace& workspace,
                                    const Targets& classes, Index count) {
  const RowGroups& nodes = workspace.graph().nodes;
  const Targets given = node_targets(nodes, classes, job.options.class_weight);
  const std::vector<Index> labeled = labeled_rows(given);
  std::vector<Index> open = unlabeled_rows(given);
  Random random(job.options.seed, Stream::suggestions);
  count = std::min(count, std::ssize(open));
  if (count == 0) return {};
  const Index n_clustered =
      std::max(tuning::clustered_nodes, tuning::clustered_nodes_per_suggestion * count);
  open = take(open, random.sample(std::ssize(open), n_clustered));

  std::vector<double> weights(open.size(), 1);
  if (classes.n_outputs() > 1) {
    const Matrix<double> probabilities = infer(job, workspace, classes).probabilities;
    for (std::size_t i = 0; i < open.size(); ++i) {
      weights[i] = 1 + tuning::min_suggestion_weight - std::ranges::max(probabilities.row(open[i]));
    }
  }
  const Matrix<double> points = smoothed_view(job, workspace, count + std::ssize(labeled));
  const std::vector<Index> chosen = representatives(job.context, take(points, open), weights,
                                                    take(points, labeled), count, random);
  return take(nodes.first_row, take(open, chosen));
}

}  // namespace ulmus

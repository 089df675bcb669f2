#include "cluster/cluster_model.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/clusters.hpp"
#include "core/content.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "fit/finish.hpp"
#include "fit/fit_group.hpp"
#include "fit/recipes.hpp"

namespace ulmus {
namespace {

constexpr Index n_typical_examples = 3;

// The rows that have something to be clustered by.
std::vector<Index> filled_rows(const Job& job, const MappedRows& rows) {
  const std::vector<Index> blank = rows.blank_rows();
  std::vector<Index> filled = without(all_indices(rows.inputs().rows()), blank);
  const std::string name = group_name(rows.map().columns);
  if (filled.empty()) fail("{} holds nothing to cluster by", name);
  if (!blank.empty())
    job.warn("no cluster has {}, where {} holds nothing known", shown_rows(blank), name);
  return filled;
}

void require_distinct_rows(const MappedRows& rows, const std::vector<Index>& chosen, Index count) {
  const Index n_distinct =
      std::ssize(merge_copies(SelectedRows(rows.features(), chosen)).first_row);
  if (count <= n_distinct) return;
  fail(phrase("{} cannot be made of {}", counted(count, "cluster"),
              counted(n_distinct, "different row")),
       {phrase("use {}", option("n_clusters", std::to_string(n_distinct))),
        phrase("leave out {} to have the number chosen", option("n_clusters"))});
}

std::vector<std::string> typical_examples(const Samples& group, const Cluster& cluster) {
  const std::vector<Column>& columns = group.columns();
  const auto image = std::ranges::find(columns, ColumnKind::image, &Column::kind);
  const Index count = std::min(n_typical_examples, std::ssize(cluster.rows));
  return transformed(std::span(cluster.rows).first(count), [&](Index row) {
    if (image == columns.end()) return std::to_string(row + 1);
    return std::string(content_cell(group, row, image - columns.begin()));
  });
}

Model cluster_model(const Job& job, const Samples& samples, const MappedRows& rows,
                    Network network) {
  ModelData model{.options = job.options,
                  .classes = transformed(all_indices(std::ssize(network.output_bias)),
                                         [](Index k) { return std::to_string(k + 1); }),
                  .label_type = LabelType::integer,
                  .n_samples = samples.rows()};
  model.is_clustering = true;
  model.groups.push_back(group_model(job, rows, {averaged_networks({std::move(network)})}));
  return finish_model(job, std::move(model), samples, {}, {Targets{ValueTargets()}}, {}).model;
}

}  // namespace

Clustering fit_clustering(const Job& job, const Samples& samples, std::optional<Index> count) {
  const Samples group = column_groups(samples)[0];
  if (std::ranges::count_if(group.columns(), is_used) <
      std::ranges::count_if(samples.columns(), is_used)) {
    job.note("Only {} is used; leave it out to cluster by the others.",
             group_name(group.columns()));
  }
  const Workspace workspace(job, group, {}, usual_inputs);
  const std::vector<Index> rows = filled_rows(job, workspace.rows());
  if (count) require_distinct_rows(workspace.rows(), rows, *count);
  ClusterFit fit = fit_clusters(job, samples, workspace, rows, count);
  const Index n_found = std::ssize(fit.clusters);
  if (n_found < count.value_or(0))
    job.warn("the rows could be told apart into only {}", counted(n_found, "cluster"));
  std::vector<std::int32_t> indices(samples.rows(), unlabeled);
  for (std::int32_t k = 0; k < n_found; ++k) {
    for (const Index row : fit.clusters[k].rows) indices[row] = k;
  }
  auto examples = transformed(
      fit.clusters, [&](const Cluster& cluster) { return typical_examples(group, cluster); });
  return {cluster_model(job, samples, workspace.rows(), std::move(fit.network)),
          {},
          std::move(fit.clusters),
          std::move(indices),
          std::move(examples)};
}

}  // namespace ulmus

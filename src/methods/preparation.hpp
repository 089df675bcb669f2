// What every fit does first: check its input, and fit the map from columns to inputs.
#pragma once

#include "methods/job.hpp"

namespace ulmus {

// Rows of weight 0 lose their label, and classes without a row go.
Labels without_weightless(const Labels& labels);

// Throws unless so many labelled rows, in the classes of `labels`, are enough to fit.
void require_labels(const Labels& labels, Task task, Index n_labeled);

// As without_weightless(), but it throws unless the labels are enough to fit.
Labels usable_labels(const Labels& labels, Task task, Index n_rows);

// Throws unless `graph` is absent, or a graph over the rows that these options can use.
void check_graph(const SparseMatrix* graph, const Options& options, Index n_rows);

// All rows' encoded columns, or their roots, where `samples` are only some of the rows.
struct WholeStatistics {
  std::function<std::vector<ColumnStatistics>(bool roots)> columns{};
  double weight = 0;
};

// Projects on --n-components, or else on `usual_components` if the features are more.
InputMap fit_input_map(const Job& job, const Samples& samples, std::span<const double> weights,
                       std::optional<Index> usual_components, WholeStatistics whole = {});

}  // namespace ulmus

// Questions about Labels, and parts of them.
#pragma once

#include <span>
#include <vector>

#include "ulmus/options.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// Throws unless `labels` suits the task and has `n_rows` sound entries.
void check_labels(const Labels& labels, Task task, Index n_rows);

inline bool is_regression(const Labels& labels) { return !labels.values.empty(); }

inline Index n_outputs(const Labels& labels) {
  return is_regression(labels) ? labels.values.cols() : std::ssize(labels.classes);
}

inline double weight_of(std::span<const double> weights, Index row) {
  return weights.empty() ? 1 : weights[row];
}

std::vector<Index> labeled_rows(const Labels& labels);

// The labelled rows of each class. A regression has one group.
std::vector<std::vector<Index>> rows_by_class(const Labels& labels);

// The total weight of each class's rows.
std::vector<double> class_sizes(const Labels& labels);

Labels take(const Labels& labels, std::span<const Index> rows);

// The same labels with those of `rows` hidden.
Labels hiding(Labels labels, std::span<const Index> rows);

// The same labels without the classes that no row has.
Labels without_empty_classes(Labels labels);

}  // namespace ulmus

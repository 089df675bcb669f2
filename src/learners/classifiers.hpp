// The learners that `auto` stacks, each in a file of its own. They take classes with soft labels.
// `points` are centred rows, and must outlive the learner.
#pragma once

#include <memory>
#include <vector>

#include "graph/propagation/propagation.hpp"
#include "graph/row_graph.hpp"
#include "learners/learner.hpp"

namespace ulmus {

// Laplace learning on `graph`. The learner's rows are the `nodes`, which include all that have a
// label. See laplace.hpp.
std::unique_ptr<Learner> laplace_learner(const NodeGraph& graph, std::vector<Index> nodes,
                                         const PropagationOptions& options);

struct DiscriminantOptions {
  double teacher_inverse_temperature;
  double shrinkage;
  double min_log_probability;
};

// Linear discriminant analysis of all rows, labelled or not. The learner before it in the list is
// its teacher, and gives the unlabelled rows their soft labels.
std::unique_ptr<Learner> discriminant_learner(MatrixView<const double> points,
                                              const DiscriminantOptions& options);

struct KernelOptions {
  // The ridge of a row of weight w is ridge + label_noise / w.
  double ridge;
  double label_noise;
  // More labels get sampled centres: one for every `labels_per_center`, from `max_exact_labels` up
  // to `max_centers`.
  Index max_exact_labels;
  Index labels_per_center;
  Index max_centers;
};

// The kernel ELM: ridge regression on the labelled rows, with a Gaussian kernel.
std::unique_ptr<Learner> kernel_learner(const Matrix<double>& points, const KernelOptions& options);

// Linear ridge regression on the labelled rows. The ridge is this share of a row's mean squared
// length.
std::unique_ptr<Learner> linear_learner(const Matrix<double>& points, double ridge_share);

// The same scores for every row: the log of each class's share of the labels.
std::unique_ptr<Learner> class_prior_learner();

}  // namespace ulmus

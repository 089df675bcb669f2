// Every learner that `auto` can stack, each defined in a file of its name.
#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"
#include "graph/propagation/propagation.hpp"
#include "learners/learner.hpp"
#include "learners/terms/marginal_likelihood.hpp"

namespace ulmus {

// The learners of this first part score the rows at hand, from classes with soft labels.

// Laplace learning on the graph. The rows must include every node that has a label.
Matrix<double> laplace_scores(const Job& job, const Problem& problem,
                              const PropagationOptions& options);

struct DiscriminantOptions {
  Index max_columns;  // It sees this many of the leading principal scores.
  double teacher_inverse_temperature;
  double shrinkage;
  double min_log_probability;
};

// Linear discriminant analysis of all rows. The teacher gives the unlabelled ones their soft
// labels.
Matrix<double> discriminant_scores(const Job& job, const Problem& problem,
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

// The Gaussian kernel ELM on the labelled rows, with a fixed width and ridge.
Matrix<double> kernel_scores(const Job& job, const Problem& problem, const KernelOptions& options);

// Linear ridge regression on the labelled rows. The ridge is this share of a row's mean squared
// length.
Matrix<double> linear_scores(const Job& job, const Problem& problem, double ridge_share);

// The same scores for every row: the log of each class's share of the labels.
Matrix<double> share_scores(const Job& job, const Problem& problem);

// The learners of this second part, in terms/, fit a term to the labelled rows' centred inputs.

struct KernelElmOptions {
  KernelPrior prior;
  // The kernel's parameters are learned on a sample of this many rows.
  Index max_searched_rows;
  // Up to this many rows each have a neuron. Beyond, a sample of them do, ...
  Index max_neurons;
  // ... and the output weights are fitted to at most this many.
  Index max_fitted_rows;
  Precision precision = Precision::automatic;
};

// The kernel ELM (Huang and others 2012), on a linear plus a Matérn kernel in which each column has
// a learned relevance. `column_of` gives each input's column.
Term fit_kernel_elm(const Context& context, const LabeledRows& rows,
                    std::span<const Index> column_of, const KernelElmOptions& options,
                    Random& random);

// Multinomial logistic regression of class shares, on at most `max_fitted_rows`. The prior gives a
// row's logits this variance. The term leaves out the log of the classes' overall shares.
Term fit_logistic(const Context& context, const LabeledRows& rows, double logit_variance,
                  Index max_fitted_rows, Random& random);

// How a tree is grown.
struct TreeShape {
  Index first_feature;   // Splits use the inputs from this one on.
  double feature_share;  // Of those, each node tries this share.
  Index max_depth;
  Index min_leaf_rows;
  // A leaf's value is its rows' gradient over their curvature plus this.
  double ridge;
  // Each tree sees a sample of this share of the rows.
  double row_share;
};

// Extremely randomised trees (Geurts, Ernst and Wehenkel 2006), fitted to the targets by least
// squares.
Term fit_forest(const Context& context, const LabeledRows& rows, const TreeShape& shape,
                Index n_trees, Random& random);

enum class Loss { squared, cross_entropy };

// Gradient boosting of such trees, by Newton steps. With the cross-entropy, the targets are class
// shares, and the term is logits less the log of the overall shares.
Term fit_boosting(const Context& context, const LabeledRows& rows, Loss loss,
                  const TreeShape& shape, Index n_trees, double learning_rate, Random& random);

// The centred logarithms of class shares, of which any may be 0.
std::vector<double> share_logits(std::vector<double> shares);

}  // namespace ulmus

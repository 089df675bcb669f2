// The learners that give terms, each in a file of its own. Inputs are centred.
#pragma once

#include <span>

#include "core/random.hpp"
#include "learners/terms/marginal_likelihood.hpp"
#include "learners/terms/term.hpp"

namespace ulmus {

struct KernelElmOptions {
  KernelPrior prior;
  // The kernel's parameters are learned on a sample of this many rows.
  Index max_searched_rows;
  // Up to this many rows each have a neuron. Beyond, a sample of them do, ...
  Index max_neurons;
  // ... and the output weights are fitted to at most this many.
  Index max_fitted_rows;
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

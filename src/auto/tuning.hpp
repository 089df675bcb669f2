// The tuned constants of `auto`, in the order of docs/methods.md. They were chosen on the sets of
// docs/accuracy.md. What `selm` shares with it is named where it is defined: the fused graph in
// graph/coding/fused_graph.hpp and features/views.hpp, and score lengths in learners/laplace.cpp.
#pragma once

#include "learners/classifiers.hpp"
#include "learners/laplace.hpp"

namespace ulmus::tuning {

// The learners.

inline constexpr PropagationOptions propagation{
    // Finite, so that neighbours can overrule a wrong label.
    .label_weight = 1.0 / 3,
    // Keeps a label's influence local, and bounds the number of iterations.
    .decay = 0.01,
};

inline constexpr DiscriminantOptions discriminant{
    .teacher_inverse_temperature = laplace_inverse_temperature,
    // Keeps directions of little variance from ruling the result.
    .shrinkage = 0.1,
    // Real classes have heavier tails than Gaussians.
    .least_log_probability = -6,
};

inline constexpr KernelOptions kernel{
    // Together 0.1 of the kernel's diagonal for a usual label. A heavy one keeps the first.
    .ridge = 0.01,
    .label_noise = 0.09,
    // The exact fit is cubic in the labels.
    .most_exact_labels = 2000,
    // With ten rows for each neuron, generalised cross-validation chooses C cheaply.
    .labels_per_center = 10,
    .most_centers = 4000,
};

// The linear learner's ridge, over a row's mean squared length, so that the unit does not matter.
inline constexpr double linear_ridge_share = 0.1;

// Stacking.

// The prior means of the weights; the other learners' are 0. With very few labels, held-out scores
// say little, and the graph is the better bet. Its two are multiplied by log(classes + 1), as a
// class needs a wider margin to be as probable among more rivals.
inline constexpr double laplace_weight = 0.8;
inline constexpr double discriminant_weight = 0.7;
// Halfway between labels drawn at random, which tell the class sizes, and labels chosen by class.
inline constexpr double class_prior_weight = 0.5;
// The prior's standard deviation over Laplace learning's mean: a few dozen labels can overrule it.
inline constexpr double weight_deviation = 0.75;
// A handful of weights need no more held-out labels than this.
inline constexpr Index enough_held_out = 2000;
// The learners' statistics and the model's networks gain little from more unlabelled nodes.
inline constexpr Index enough_nodes = 20'000;
// The length of a node's scores if no label reaches it. Its part of the graph may be a class that
// nobody has named, so its probabilities stay close to uniform.
inline constexpr double unreached_length = 0.25;

// MBO.

// Labels that are any denser place the class boundaries themselves.
inline constexpr double mbo_nodes_per_label = 10;
// Rounds of diffusion and thresholding: from the stacked scores, after a pair of classes is
// bisected afresh, and after the sizes are freed. The later runs start close to their end.
inline constexpr Index mbo_rounds = 12;
inline constexpr Index mbo_rounds_after_bisection = 6;
inline constexpr Index mbo_rounds_when_relaxed = 2;
// Diffusion steps over sqrt(nodes per label): on a surface, half the way from one label to the
// next.
inline constexpr double mbo_step_share = 0.5;
// Each step is a product with the graph, and longer walks blur small classes away.
inline constexpr Index most_diffusion_steps = 20;
// Steps for each round that is left, at most: short walks at the end restore the boundaries'
// detail.
inline constexpr Index mbo_steps_per_round_left = 4;
// The logit of a node's own class before diffusion, large beside the stacked scores.
inline constexpr double mbo_indicator = 8;
// The stacked scores' weight in every round is this over the steps, plus the share of the stacking
// weight that is not the graph's: a graph that the labels do not bear out moves them less.
inline constexpr double mbo_fidelity = 2;
// One pair is bisected afresh for every two classes, as if each were confused with one other.
inline constexpr Index classes_per_bisection = 2;
// A new bisection must cut at most this share of the present weight; less of a gain may be luck.
inline constexpr double bisection_cut_share = 0.85;
// No held-out label has tested MBO's scores. It usually corrects about a seventh of the errors, so
// 1 - confidence becomes this share of the stacked scores', on average.
inline constexpr double mbo_error_share = 6.0 / 7;

// Class sizes.

// Sinkhorn's scaling works on softmax(this x scores): soft enough to converge within the
// iterations, and hard enough that the most probable classes get nearly the wanted sizes.
inline constexpr double sinkhorn_inverse_temperature = 2;
inline constexpr int sinkhorn_iterations = 50;
// MBO is sound only where the classes have real gaps between them: its cut must be below this
// share of a random partition's.
inline constexpr double gap_cut_share = 0.15;
// Wrong equal sizes force a boundary through a class, which costs edges. Equal sizes are kept if
// their normalised cut and their cut are within these factors of those with free sizes.
inline constexpr double equal_normalized_cut_factor = 1.1;
inline constexpr double equal_cut_factor = 1.3;
// Free sizes can also save edges by losing a class. So the second test is waived for equal sizes
// that stay equal when freed, but for this share of the rows.
inline constexpr double equal_size_tolerance = 0.02;

// The model.

// From inferred labels: neurons in each of its two networks, few enough for a small, fast model.
inline constexpr Index distilled_neurons = 1000;
// With every row labelled: a neuron for every ten rows, within limits that bound the fit's time.
inline constexpr Index supervised_rows_per_neuron = 10;
inline constexpr Index supervised_fewest_neurons = 1000;
inline constexpr Index supervised_most_neurons = 4000;
// Later components add more noise than signal to an RBF's distances.
inline constexpr Index supervised_components = 80;

// Suggestions.

// k-means runs on a sample of this many nodes, or of this many for each suggestion if that is more.
inline constexpr Index clustered_nodes = 10'000;
inline constexpr Index clustered_nodes_per_suggestion = 4;
// The smoothing takes sqrt(nodes per centre) over this many steps: short beside the way from one
// centre to the next.
inline constexpr double smoothing_step_divisor = 3;
// Added to a node's 1 - confidence, so that a region without doubt keeps some weight.
inline constexpr double least_suggestion_weight = 0.01;
// Greedy k-means++ tries this many points for each centre, which leaves Lloyd's steps little to do.
inline constexpr int kmeans_candidates = 16;
inline constexpr int kmeans_steps = 15;

}  // namespace ulmus::tuning

// The tuned constants of `auto`, in the order of docs/methods.md. They were chosen on the sets of
// docs/accuracy.md. What `selm` shares with it is named where it is defined: the fused graph in
// graph/coding/fused_graph.hpp and features/views.hpp, and score lengths in learners/laplace.cpp.
#pragma once

#include "features/views.hpp"
#include "learners/laplace.hpp"
#include "learners/learners.hpp"

namespace ulmus::tuning {

// The learners.

inline constexpr PropagationOptions propagation{
    // Finite, so that neighbours can overrule a wrong label.
    .label_weight = 1.0 / 3,
    // Keeps a label's influence local, and bounds the number of iterations.
    .decay = 0.01,
};

// A solve for a sample of the nodes only scores a fold, and may stop sooner.
inline constexpr double sampled_tolerance = 0.02;

inline constexpr DiscriminantOptions discriminant{
    .max_columns = leading_components,
    .teacher_inverse_temperature = laplace_inverse_temperature,
    // Keeps directions of little variance from ruling the result.
    .shrinkage = 0.1,
    // Real classes have heavier tails than Gaussians.
    .min_log_probability = -6,
};

inline constexpr KernelOptions kernel{
    // Together 0.1 of the kernel's diagonal for a usual label. A heavy one keeps the first.
    .ridge = 0.01,
    .label_noise = 0.09,
    // The exact fit is cubic in the labels.
    .max_exact_labels = 2000,
    // With ten rows for each neuron, generalised cross-validation chooses C cheaply.
    .labels_per_center = 10,
    .max_centers = 4000,
};

// The linear learner's ridge, over a row's mean squared length, so that the unit does not matter.
inline constexpr double linear_ridge_share = 0.1;

// The same for the student of tags, whose targets are noisier than labels.
inline constexpr double student_ridge_share = 1;
// It learns from so many unlabelled rows: about twenty for each of its inputs.
inline constexpr Index max_taught_rows = 5000;
// Fewer labels cannot tell whether it beats its teacher.
inline constexpr Index min_taught_labels = 10;
// More folds hide fewer labels, and so understate the score less. Their number times that of the
// labels is kept near `taught_labels`.
inline constexpr Index max_taught_folds = 20;
inline constexpr Index taught_labels = 4000;

// The learners for tabular data and values.

// The search of a kernel's parameters and its exact fit are both cubic in their rows. Labels of
// classes are noisier than values, and say less about the parameters.
inline constexpr KernelElmOptions class_kernel{
    .prior = {.linear = 0.2,
              .matern = 0.3,
              .noise = 0.5,
              .sharpness = 1.5,
              .deviation = 0.5,
              .column_deviation = 0.7,
              .feature_deviation = 0.3},
    .max_searched_rows = 400,
    .max_neurons = 2000,
    .max_fitted_rows = 50'000,
};
inline constexpr KernelElmOptions value_kernel{
    .prior = {.linear = 0.3,
              .matern = 0.5,
              .noise = 0.25,
              .sharpness = 1.2,
              .deviation = 0.7,
              .column_deviation = 0.7,
              .feature_deviation = 0.5},
    .max_searched_rows = 400,
    .max_neurons = 2000,
    .max_fitted_rows = 50'000,
};
// For the graph's scores, which are local and nearly free of noise.
inline constexpr KernelElmOptions distilled_kernel{
    .prior = {.linear = 0.2,
              .matern = 0.8,
              .noise = 0.05,
              .sharpness = 3,
              .deviation = 1,
              .column_deviation = 0.5,
              .feature_deviation = 0.3},
    .max_searched_rows = 250,
    .max_neurons = 1000,
    .max_fitted_rows = 20'000,
};

// The logistic model's prior expects logits of about 2. So few slopes need no more rows.
inline constexpr double logit_variance = 4;
inline constexpr Index max_logistic_rows = 20'000;

// Every leaf holds a value for each class, so with more classes the kernel ELM works alone.
inline constexpr Index max_tree_classes = 50;
// Each tree sees a sample of at most this many rows.
inline constexpr Index max_tree_rows = 50'000;
// These three bound the forest's size in a saved model.
inline constexpr Index forest_trees = 150;
inline constexpr Index forest_leaves = 500;
inline constexpr Index forest_depth = 24;
inline constexpr double forest_feature_share = 0.25;

// Boosting's trees are few and shallow up to this many labels. Each doubling adds to both.
inline constexpr Index boosting_few_rows = 100;
inline constexpr Index boosting_min_depth = 2;
inline constexpr double boosting_depth_per_doubling = 0.7;
inline constexpr Index boosting_max_depth = 8;
inline constexpr double boosting_min_trees = 200;
inline constexpr double boosting_trees_per_doubling = 40;
inline constexpr double boosting_rate = 0.06;
inline constexpr double boosting_ridge = 3;
inline constexpr double boosting_feature_share = 0.5;
inline constexpr double boosting_row_share = 0.8;

// Stacking. The priors of the weights are in the recipes, fit/recipes.cpp.

// In tabular data, the graph and the other learners share the prior evenly at this many labels per
// class.
inline constexpr double even_labels_per_class = 4;
// A handful of weights need no more held-out labels than this.
inline constexpr Index max_held_out = 2000;
// A fold's fit costs more with each class, so hundreds of classes get fewer: as many labels as have
// this many scores.
inline constexpr Index max_held_out_scores = 400'000;
// The learners' statistics and the model's networks gain little from more unlabelled nodes.
inline constexpr Index max_sampled_nodes = 20'000;
// With many classes, the folds take only as many of them as have this many scores.
inline constexpr Index max_fold_scores = 2'000'000;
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
inline constexpr Index max_diffusion_steps = 20;
// Steps for each round that is left, at most: short walks at the end restore the boundaries'
// detail.
inline constexpr Index mbo_steps_per_round_left = 4;
// Rounds of the same length are skipped once one changes the class of no more than one node in so
// many.
inline constexpr Index settled_nodes_per_change = 10'000;
// Among many classes, MBO moves a node only between its likeliest few.
inline constexpr Index max_unlisted_classes = 160;
inline constexpr Index listed_classes = 64;
// The logit of a node's present class before diffusion, large beside the stacked scores.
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

// Labels count as drawn at random unless the odds against it are 20 to 1: a needless correction
// costs more than a missed one.
inline constexpr double chosen_log_odds = 3;
// The correction has one number for each class, which this many rows and steps settle.
inline constexpr Index max_shift_rows = 5000;
inline constexpr int shift_iterations = 50;
// Sinkhorn's scaling works on softmax(this x scores): soft enough to converge within the
// iterations, and hard enough that the most probable classes get nearly the wanted sizes.
inline constexpr double sinkhorn_inverse_temperature = 2;
inline constexpr int sinkhorn_iterations = 50;
// MBO is sound only where the classes have real gaps between them: its cut must be below this
// share of a random partition's.
inline constexpr double gap_cut_share = 0.15;
// Few classes can often be cut cheaply into equal parts by chance. So equal sizes are tried only if
// the stacked scores give sizes that are at most this far from them, on the way to a single class.
inline constexpr double max_equal_imbalance = 0.15;
// Wrong equal sizes force a boundary through a class, which costs edges. Equal sizes are kept if
// their normalised cut and their cut are within these factors of those with free sizes. The second
// test is waived where free sizes save edges by losing a class.
inline constexpr double equal_normalized_cut_factor = 1.1;
inline constexpr double equal_cut_factor = 1.3;
// Free sizes are refused if they leave a class less than this share of the nodes that it had.
inline constexpr double min_kept_share = 0.25;

// Copies of labelled rows.

// The Dirichlet prior's concentration is this, doubled as often as disagreeing copies call for.
// Each doubling costs this much log probability.
inline constexpr double min_concentration = 0.05;
inline constexpr double concentration_penalty = 0.2;

// Groups of columns.

// Both are gains in held-out log-likelihood, over the root of the number of labels. A further group
// must gain the first, which chance seldom does. A text or an image must beat the other columns by
// the second to come first: where nothing predicts well, their learners keep to the class sizes.
inline constexpr double group_cost = 0.7;
inline constexpr double tabular_lead = 0.2;
// The prior's deviation for the logarithm of a group's weight, whose median is 1.
inline constexpr double group_weight_deviation = 0.7;
// A held-out row's prediction counts for this many of its copies' labels.
inline constexpr double held_out_copies = 2;

// The model.

// A given label yields to a class that is more likely than not, and this many times as likely.
inline constexpr double overruling_odds = 20;

// Suggestions.

// k-means runs on a sample of this many nodes, or of this many for each suggestion if that is more.
inline constexpr Index clustered_nodes = 10'000;
inline constexpr Index clustered_nodes_per_suggestion = 4;
// The smoothing takes sqrt(nodes per centre) over this many steps: short beside the way from one
// centre to the next.
inline constexpr double smoothing_step_divisor = 3;
// Added to a node's 1 - confidence, so that a region without doubt keeps some weight.
inline constexpr double min_suggestion_weight = 0.01;
// Greedy k-means++ tries this many points for each centre, which leaves Lloyd's steps little to do.
inline constexpr int kmeans_candidates = 16;
inline constexpr int kmeans_steps = 15;

// Questions for tags and values. The noise is relative to the variance of the labels.
inline constexpr double design_noise = 0.1;
// They are sought among this many nodes, given at most this many labels. Both cost their square.
inline constexpr Index design_pool = 1500;
inline constexpr Index max_design_labels = 500;
// After so many, the best of a pool are used up.
inline constexpr Index choices_per_pool = 250;

// Sessions.

// An update's one column costs as much as this many of a solve for all classes.
inline constexpr Index classes_per_update = 4;
// A question is sought among this many nodes, at a cost that is quadratic in them.
inline constexpr Index question_pool = 2500;
// Beyond this many labels, a sample of them tells how near a label is.
inline constexpr Index max_covering_nodes = 5000;
// Added to both sides of the ratio that corrects the quick fit, so that no class is ruled out.
inline constexpr double min_corrected_probability = 0.001;
// A full fit that is behind by no more than this many answers, or this share of the labels, still
// brings the quick fit to within a point of the full fit's accuracy.
inline constexpr Index min_refit_lag = 2;
inline constexpr double refit_lag_share = 0.1;

}  // namespace ulmus::tuning

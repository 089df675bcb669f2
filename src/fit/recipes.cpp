// The recipes of `auto`, and the table that chooses among them. Their figures were chosen on the
// sets of docs/accuracy.md, and docs/methods.md describes each step.
#include "fit/recipes.hpp"

#include <algorithm>
#include <array>

#include "auto/tuned_learners.hpp"
#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/options.hpp"
#include "learners/elm/elm.hpp"
#include "papers/methods.hpp"

namespace ulmus {
namespace {

constexpr auto linear_learner = tuned::scoring<linear_scores, tuning::linear_ridge_share>;

// With very few labels, held-out scores say little, and the graph is the better bet.
constexpr std::array<RecipeLearner, 2> graph_learners{{
    {"Laplace", tuned::laplace, Evidence::graph, {0, 0.8, true}},
    {"discriminant",
     tuned::scoring<discriminant_scores, tuning::discriminant>,
     Evidence::graph,
     {0, 0.7, true}},
}};

Recipe with_graph(Recipe recipe) {
  recipe.learners.insert(recipe.learners.begin(), graph_learners.begin(), graph_learners.end());
  recipe.is_transductive = true;
  return recipe;
}

// Narrow neurons follow the classes' shapes, and wide ones reach between the rows. A thousand of
// each keep the model small and fast.
Elm distilling_elm(const Options& options) {
  constexpr Index n_neurons = 1000;
  Elm elm{.shapes = {layer_shape(options, {Activation::normalized_rbf, n_neurons})},
          .is_assessed = false};
  if (!options.activation && options.ensemble == Ensemble::none)
    elm.shapes.push_back(layer_shape(options, {Activation::rbf, n_neurons}));
  return elm;
}

// The shares' weight is halfway between that for labels drawn at random, which tell the class
// sizes, and that for labels chosen by class.
Recipe vector_classes(const Options& options, Index /*n_rows*/) {
  return with_graph({
      .input = usual_inputs,
      .learners = {{"kernel",
                    tuned::scoring<kernel_scores, tuning::kernel>,
                    Evidence::labeled_rows,
                    {1, 0}},
                   {"linear", linear_learner, Evidence::labeled_rows, {1, 0}},
                   {"shares", tuned::scoring<share_scores>, Evidence::class_sizes, {0.5, 0.5}}},
      // A few dozen labels can overrule the prior.
      .stacking = {.deviation = {0.6, 0.6, true}},
      .distiller = Distiller::networks,
      .elm = distilling_elm(options),
  });
}

// A neuron for every ten rows, within limits that bound the fit's time. Later components would add
// more noise than signal to an RBF's distances.
Recipe labeled_vector_classes(const Options& options, Index n_rows) {
  const LayerShape shape{Activation::rbf, std::clamp<Index>(n_rows / 10, 1000, 4000)};
  return {.input = {true, 80}, .elm = Elm{{layer_shape(options, shape)}}};
}

Recipe labeled_tabular_classes(const Options& /*options*/, Index /*n_rows*/) {
  return {
      .input = usual_inputs,
      .learners = {{"shares", tuned::share_term, Evidence::class_sizes, {1, 0.5}},
                   {"kernel", tuned::class_kernel, Evidence::labeled_rows, {1.1, 0}},
                   {"linear", tuned::logistic, Evidence::labeled_rows, {0.15, 0}},
                   {"forest", tuned::class_forest, Evidence::labeled_rows, {0.2, 0}},
                   {"boosting", tuned::class_boosting, Evidence::labeled_rows, {0.1, 0}}},
      // Easy data differ from hard ones mostly in a factor that all the weights share.
      .stacking = {.deviation = {0.25, 0.25}, .factor_deviation = 1, .graph_fades = true},
  };
}

Recipe tabular_classes(const Options& options, Index n_rows) {
  Recipe recipe = with_graph(labeled_tabular_classes(options, n_rows));
  recipe.refiner = {.min_graph_share = 0.5, .trusts_random_labels = true, .estimates_sizes = true};
  return recipe;
}

// The results are those of the model, which gains little from more unlabelled rows. The graph's
// term is as slow to apply as all the others, so it must earn its place.
Recipe large_tabular_classes(const Options& options, Index n_rows) {
  Recipe recipe = tabular_classes(options, n_rows);
  recipe.max_unlabeled = tuning::max_sampled_nodes;
  recipe.min_remainder = 0.02;
  return recipe;
}

// The prior has the weights' medians, which sum to 1, and the deviation of their logarithms.
Recipe stacked_values(const Options& /*options*/, Index /*n_rows*/) {
  return {
      .input = usual_inputs,
      .learners = {{"kernel", tuned::value_kernel, Evidence::labeled_rows, {0.27}},
                   {"root kernel", tuned::root_kernel, Evidence::labeled_rows, {0.53}},
                   {"boosting", tuned::value_boosting, Evidence::labeled_rows, {0.2}}},
      .stacking = {.loss = Loss::squared, .deviation = {1}},
  };
}

// Each tag lies along a few of many like features, so trees and learned relevances lose 7 points of
// F1. Rare tags lie in the later components: at 400 labels, 128 of those lose 2 to 5 points.
Recipe vector_tags(const Options& /*options*/, Index /*n_rows*/) {
  return {.input = {true, 256}, .elm = Elm{{usual_kernel}, gaussian_network}, .self_trains = true};
}

// Tabular data has columns with units of their own. Vectors are pixels, embeddings and the like.
enum class Data { any, vectors, tabular };
// How many rows lack a label. `some` and `many` are parted by the cap on a graph's sample.
enum class Unlabeled { any, none, some, many };

struct RecipeChoice {
  Task task;
  Data data;
  Unlabeled unlabeled;
  Recipe (*recipe)(const Options&, Index n_rows);
};

// The first row that matches is used, and some row must match every fit.
constexpr auto recipe_choices = std::to_array<RecipeChoice>({
    {Task::classify, Data::vectors, Unlabeled::none, labeled_vector_classes},
    {Task::classify, Data::vectors, Unlabeled::any, vector_classes},
    {Task::classify, Data::tabular, Unlabeled::none, labeled_tabular_classes},
    {Task::classify, Data::tabular, Unlabeled::some, tabular_classes},
    {Task::classify, Data::tabular, Unlabeled::many, large_tabular_classes},
    {Task::regress, Data::any, Unlabeled::any, stacked_values},
    {Task::multilabel, Data::tabular, Unlabeled::any, stacked_values},
    {Task::multilabel, Data::vectors, Unlabeled::any, vector_tags},
});

Recipe recipe_for(const Options& options, const Targets& targets, Data data, bool may_sample) {
  // Options that describe a network ask for a model of networks.
  const bool wants_networks = shapes_network(options);
  if (options.method != Method::automatic || (wants_networks && options.task != Task::classify))
    return {.elm = named_elm(options)};
  const Index n_unlabeled = std::ssize(unlabeled_rows(targets));
  Unlabeled unlabeled = n_unlabeled == 0 ? Unlabeled::none : Unlabeled::some;
  if (n_unlabeled > tuning::max_sampled_nodes && may_sample && !wants_networks)
    unlabeled = Unlabeled::many;
  const auto* const choice = std::ranges::find_if(recipe_choices, [&](const RecipeChoice& row) {
    return row.task == options.task && (row.data == data || row.data == Data::any) &&
           (row.unlabeled == unlabeled || row.unlabeled == Unlabeled::any);
  });
  Recipe recipe = choice->recipe(options, targets.rows());
  if (wants_networks && recipe.is_transductive) {
    recipe.distiller = Distiller::networks;
    recipe.elm = distilling_elm(options);
  } else if (wants_networks) {
    recipe.input.may_be_tabular = false;
  }
  return recipe;
}

}  // namespace

// Tabular data is never projected, so it is the recipe for vectors that has the plan.
InputPlan input_plan(const Options& options, const Targets& targets) {
  return recipe_for(options, targets, Data::vectors, false).input;
}

Recipe choose_recipe(const Options& options, const Targets& targets, const Workspace& workspace) {
  Recipe recipe =
      recipe_for(options, targets, workspace.rows().map().tabular ? Data::tabular : Data::vectors,
                 workspace.given_graph() == nullptr);
  recipe.max_held_out =
      std::min(tuning::max_held_out, tuning::max_held_out_scores / targets.n_outputs());
  recipe.precision = options.precision;
  return recipe;
}

Recipe transductive_recipe(const InputMap& map) {
  return (map.tabular ? tabular_classes : vector_classes)({}, 0);
}

// Nothing is held out, so the weights are the prior's means. In tabular data, the linear learner
// and the class sizes stand for all the learners of the labelled rows.
Recipe quick_recipe(const InputMap& map) {
  return with_graph({
      .learners = {{"linear", linear_learner, Evidence::labeled_rows, {1, 0, true}},
                   {"shares", tuned::scoring<share_scores>, Evidence::class_sizes, {1, 0}}},
      .stacking = transductive_recipe(map).stacking,
  });
}

void trust_names(Index n_labels, Recipe& recipe) {
  for (RecipeLearner& learner : recipe.learners) {
    if (learner.name == "linear") learner.weight.beside_graph = ratio(12, n_labels);
  }
}

void for_rows_alone(Recipe& recipe) {
  if (recipe.distiller == Distiller::networks) recipe.distiller = Distiller::none;
}

void for_review(Recipe& recipe) {
  for_rows_alone(recipe);
  recipe.max_held_out = std::numeric_limits<Index>::max();
  recipe.elm.holds_out_all = recipe.learners.empty();
}

RecipeEdit ablation(std::vector<std::string> stages) {
  return [stages = std::move(stages)](Recipe& recipe) {
    const auto is_left_out = [&](std::string_view name) {
      return std::ranges::count(stages, name) > 0;
    };
    std::erase_if(recipe.learners, [&](const RecipeLearner& learner) {
      return is_left_out(learner.name) ||
             (learner.evidence == Evidence::graph && is_left_out("graph"));
    });
    if (is_left_out("class sizes")) recipe.refiner.estimates_sizes = false;
    if (is_left_out("mbo")) recipe.refiner.runs_mbo = false;
    for_rows_alone(recipe);
  };
}

}  // namespace ulmus

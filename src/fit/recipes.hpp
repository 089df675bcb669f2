// Chooses the recipe for a fit.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "auto/recipe.hpp"
#include "features/views.hpp"

namespace ulmus {

// The default's inputs wherever it builds a graph.
inline constexpr InputPlan usual_inputs{true, kept_components};

// How the options make inputs of columns, for these targets.
InputPlan input_plan(const Options& options, const Targets& targets);

// What the options ask for, on a workspace that was made by that plan.
Recipe choose_recipe(const Options& options, const Targets& targets, const Workspace& workspace);

// The default's recipe for the classes of all rows of a graph, and the part of it that is quick
// enough to follow each new label.
Recipe transductive_recipe(const InputMap& map);
Recipe quick_recipe(const InputMap& map);

// A change to whichever recipe is chosen.
using RecipeEdit = std::function<void(Recipe&)>;

// A class's name lies amid its texts, so unlike a single label it tells the class without a graph.
// That counts where the labels, names included, are too few for the graph's errors to even out.
void trust_names(Index n_labels, Recipe& recipe);

// The rows get the same results, but a model of networks is left untrained, which saves a good part
// of the time.
void for_rows_alone(Recipe& recipe);
// The same, with every label held out.
void for_review(Recipe& recipe);

// Leaves out the learners of these names, and the stages "graph", "class sizes" and "mbo".
RecipeEdit ablation(std::vector<std::string> stages);

}  // namespace ulmus

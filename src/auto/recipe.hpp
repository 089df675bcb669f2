// All that differs between one fit and another. fit/recipes.cpp has the table of them.
#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "auto/workspace.hpp"
#include "learners/elm/elm.hpp"
#include "learners/learners.hpp"

namespace ulmus {

// What a learner's scores rest on.
enum class Evidence { graph, labeled_rows, class_sizes };

// A figure of the stacking prior. It moves from `alone` to `beside_graph` with the graph's share of
// the prior.
struct PriorFigure {
  double alone = 0;
  double beside_graph = 0;
  // Whether it is multiplied by log(classes + 1), as a class needs a wider margin to be as probable
  // among more rivals.
  bool per_margin = false;
};

// What a learner is sized by.
struct FitSize {
  const InputMap& map;
  const Targets& targets;  // The rows'.
  Index n_labeled_nodes;
  Precision precision;
};

struct RecipeLearner {
  std::string_view name;
  // Gives nothing where the learner does not suit the fit.
  std::optional<Learner> (*make)(const FitSize&);
  Evidence evidence;
  PriorFigure weight;  // The prior's mean.
};

struct Stacking {
  Loss loss = Loss::cross_entropy;
  PriorFigure deviation{};
  // The prior deviation of a factor, of at least 1, on all but the class sizes' prior means.
  double factor_deviation = 0;
  // Whether the graph's share of the prior falls as labels arrive. Otherwise it has all of it.
  bool graph_fades = false;
};

// What follows the stacking in a transductive fit.
struct Refiner {
  // The graph is acted on, by MBO and where no label reaches, if it has this share of the weight.
  double min_graph_share = 0;
  // Whether labels that look like a random sample settle the classes' sizes. MBO, which guesses at
  // those, then runs only for labels that look chosen.
  bool trusts_random_labels = false;
  // Whether the sizes are estimated from all rows where the labels look chosen.
  bool estimates_sizes = false;
  bool runs_mbo = true;
};

// What a transductive fit leaves for new rows.
enum class Distiller {
  // The stack's terms, and one more for what the graph adds to them.
  terms,
  // The recipe's ELM, fitted to the inferred classes.
  networks,
  // Only a constant, for a fit that is wanted for its rows' results alone.
  none,
};

struct Recipe {
  InputPlan input{};
  // If there are none, the ELM is fitted straight to the labels. The first is the others' teacher.
  std::vector<RecipeLearner> learners{};
  Stacking stacking{};
  // Whether the learners see the unlabelled rows and their graph, and label those rows themselves.
  bool is_transductive = false;
  Refiner refiner{};
  Distiller distiller = Distiller::terms;
  // The graph's term is left out if it would move less than this share of the probability.
  double min_remainder = 0;
  // A transductive fit sees a sample of so many unlabelled rows, and its model labels the others.
  Index max_unlabeled = std::numeric_limits<Index>::max();
  // Folds are held out until they have so many labels.
  Index max_held_out = std::numeric_limits<Index>::max();
  Precision precision = Precision::automatic;
  Elm elm{};
  // Whether that ELM teaches the unlabelled rows' tags to a student; see self_training.hpp.
  bool self_trains = false;
};

}  // namespace ulmus

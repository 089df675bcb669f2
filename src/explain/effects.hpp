// How much a row's result falls when one of its cells, or one word of a text, is replaced.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "features/fitted_cells.hpp"
#include "ulmus/explain.hpp"

namespace ulmus {

struct RowEffects {
  std::vector<double> cells{};
  std::vector<double> of_columns{};
  std::vector<Reason> of_words{};
};

// A model and some rows. `outputs` has the class, or the value, to follow for each.
struct Explained {
  const Context& context;
  const Model& model;
  const Samples& samples;
  const FittedCells& cells;
  std::span<const std::int32_t> outputs;
};

// Called for each row in turn.
using VisitEffects = std::function<void(const RowEffects&)>;

// Runs the model with each cell replaced by its column's typical values, and without each word.
void replacement_effects(const Explained& explained, const VisitEffects& visit);

// For a model on principal components: the gradient times each column's departure from its mean.
// That takes two runs for each component, however many the columns are.
void gradient_effects(const Explained& explained, const VisitEffects& visit);

}  // namespace ulmus

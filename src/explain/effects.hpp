// How much a row's result falls when one of its cells, or one word of a text, is replaced.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "features/fitted_cells.hpp"
#include "model/model_data.hpp"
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

// One of a column's typical values, or for `n_typical_values` a gap, and the share of the rows
// that it stands for. A gap stands for the rest of them, and so for any other text or image.
struct Replacement {
  Index position;
  double value;
  double share;
};

// Those that differ from the `cell`.
std::vector<Replacement> replacements(const Profile& profile, Index column, double cell);

// Runs the model with each cell replaced by its column's typical values, and without each word.
void replacement_effects(const Explained& explained, const VisitEffects& visit);

// Whether each input of the model's terms comes from one column of numbers, categories or times.
bool has_separate_inputs(const ModelData& model);

// The same effects for such a model, which takes up only the inputs that a replacement changes.
void incremental_effects(const Explained& explained, const VisitEffects& visit);

// For a model on principal components: the gradient times each column's departure from its mean.
// That takes two runs for each component, however many the columns are.
void gradient_effects(const Explained& explained, const VisitEffects& visit);

}  // namespace ulmus

// Which method a fit follows, and how large its parts are.
#pragma once

#include "methods/job.hpp"

namespace ulmus {

enum class Route { supervised, graph_regularized, spreading, automatic };

struct Plan {
  Route route = Route::supervised;
  std::vector<LayerShape> shapes{};  // Networks of several shapes are averaged.
  std::optional<Index> components{};
};

Plan make_plan(const Options& options, Index n_rows, bool all_labeled);

// A model with all that is known before the fit; the job gets a note of it.
ModelData blank_model(const Job& job, const Labels& labels, Index n_rows, Index n_labeled);

// Notes what was fitted.
void describe(const Job& job, const Predictor& predictor);

}  // namespace ulmus

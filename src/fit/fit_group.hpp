// One group of columns, from its workspace and a recipe to its predictor and its rows' results.
#pragma once

#include "auto/recipe.hpp"
#include "model/model_data.hpp"

namespace ulmus {

// With `labels_rows` there are results for all rows. No row for a class's name is among them.
std::pair<GroupModel, RowResults> fit_group(const Job& job, const Recipe& recipe,
                                            const Workspace& workspace, const NamedLabels& labels,
                                            bool labels_rows);

// The predictor with the map and the support of these rows.
GroupModel group_model(const Job& job, const MappedRows& rows, Predictor predictor);

}  // namespace ulmus

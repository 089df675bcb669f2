// A transductive fit: the rows' inferred classes, and a model of them for new rows.
#pragma once

#include "auto/recipe.hpp"

namespace ulmus {

GroupFit infer_and_distill(const Job& job, const Recipe& recipe, const Workspace& workspace,
                           const NamedLabels& labels);

}  // namespace ulmus

// Computes all that the report shows. The host only draws it.
#pragma once

#include <string>

#include "fit/fit_model.hpp"

namespace ulmus {

// As JSON. The fit must have results for all rows, and `workspaces` are those that it used.
std::string report_facts(const Job& job, const std::string& title, const FitInputs& inputs,
                         const ModelFit& fit, Workspaces& workspaces);

}  // namespace ulmus

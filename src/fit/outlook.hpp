// Whether more labels would help. The page and the report both say this.
#pragma once

#include <string>

#include "fit/fit_model.hpp"

namespace ulmus {

struct Outlook {
  std::string advice{};  // One or two sentences; empty if every row has a label.
  bool is_done = false;
};

// The work is never done while the estimate is withheld, nothing beats guessing, or a class is
// mostly missed. Otherwise it fits again without some labels, to see what those have gained. The
// `fit` must be of these `inputs`, and have results for all rows.
Outlook outlook_of(const Job& job, const FitInputs& inputs, const ModelFit& fit,
                   Workspaces& workspaces);

}  // namespace ulmus

// A random sample that favours doubtful rows, and so tells the accuracy from fewer answers.
#pragma once

#include <vector>

#include "fit/fit_model.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

// Draws `count` of the `open` rows, each with a chance in proportion to the deviation of its being
// right (Neyman's allocation), and evenly along their confidence. They come in the data's order.
Suggestions audit_rows(const Job& job, const FitInputs& inputs, const std::vector<Index>& open,
                       Index count);

}  // namespace ulmus

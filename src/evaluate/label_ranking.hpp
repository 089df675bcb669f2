// Given labels in the order of their doubts.
#pragma once

#include "fit/fit_model.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// Ranks the labels by what the fit held out, and gives no summary. A label that nothing can test,
// and that misspells another class, comes first with a doubt of 1.
Review rank_labels(const ModelFit& fit);

// Holds out every label, ranks them all, and notes what that shows.
Review review_labels(const Job& job, const FitInputs& inputs);

}  // namespace ulmus

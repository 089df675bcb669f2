// One network or an ensemble, fitted to the labelled rows.
#pragma once

#include "methods/job.hpp"

namespace ulmus {

// ELM, P-ELM, W-ELM, V-ELM and EN-ELM, as the options combine them. Networks of several `shapes`
// are averaged. `certainty` may give each row's class probabilities, for labels that are themselves
// predictions; the model's probabilities are then calibrated to those.
Outcome fit_supervised(const Job& job, const std::vector<LayerShape>& shapes,
                       const RowSource& inputs, const Labels& labels,
                       const Matrix<double>* certainty = nullptr);

}  // namespace ulmus

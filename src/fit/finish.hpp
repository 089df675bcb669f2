// The first and the last step of every fit, whether its rows are in memory or come in parts.
#pragma once

#include "auto/class_names.hpp"
#include "fit/fairness.hpp"
#include "model/model_data.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

// A model with all that is known before the fit. Notes the counts of rows.
ModelData start_model(const Job& job, const Targets& targets, Index n_rows, Index n_labeled);

struct ModelFit {
  Model model;
  Targets given;  // In the model's classes.
  RowResults results;
  const Sampling* sampling = nullptr;  // As the fit's labels had it.
  CoveredRows covered{};               // The model has taken its groups' coverage.

  // A row's position in the whole data.
  Index position(Index row) const { return sampling != nullptr ? sampling->positions[row] : row; }
};

// Gives a model that has its groups all the rest: its calibration, coverage and assessment, and the
// columns' profile. The `samples`, the `groups`' rows, `labels` and `results` are those of all
// rows, or of a fair sample. Without any row, the model keeps the calibration that it has.
ModelFit finish_model(const Job& job, ModelData model, const Samples& samples, GroupRows groups,
                      const NamedLabels& labels, RowResults results,
                      const Sampling* sampling = nullptr);

// The results with the given labels put back, and without a summary.
Labeling labeling_of(ModelFit fit);

}  // namespace ulmus

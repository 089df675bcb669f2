#pragma once

#include <string>
#include <vector>

#include "ulmus/message.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

struct Fit {
  Model model;
  Summary summary;
};

// Fits a model. A `graph` (rows x rows) replaces the one that `selm` or `auto` would build.
ULMUS_API Fit fit(const Context& context, const Samples& samples, const Labels& labels,
                  const Options& options = {}, const SparseMatrix* graph = nullptr);

struct Labeling {
  Model model;
  Summary summary;
  // For each row, the probabilities of its classes or tags, or its values. They come from the graph
  // where labels were propagated, else from the model. A given label is kept, with probability 1.
  Matrix<double> transduction;
  // The labelled rows whose class is more likely wrong than right; review() ranks them all.
  std::vector<Index> contradicted;
};

// Fits a model, and fills in the missing labels.
ULMUS_API Labeling label(const Context& context, const Samples& samples, const Labels& labels,
                         const Options& options = {}, const SparseMatrix* graph = nullptr);

// The same results, sooner, for a caller that will not predict, explain or save. The model has the
// estimate and all that trust.hpp needs, and may refuse the rest.
ULMUS_API Labeling transduce(const Context& context, const Samples& samples, const Labels& labels,
                             const Options& options = {}, const SparseMatrix* graph = nullptr);

// Fits the ELM autoencoder. See Model::transform and Model::predict_values.
ULMUS_API Fit fit_autoencoder(const Context& context, const Samples& samples,
                              const Options& options = {});

}  // namespace ulmus

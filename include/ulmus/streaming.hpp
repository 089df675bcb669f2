// From a data file straight to a model or to predictions. A file that would not fit the
// context's memory is read in batches; docs/large-data.md says what that changes.
#pragma once

#include "ulmus/data_file.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// As fit() on a DataFile. A plain ELM adds up all batches, and other methods fit a sample.
ULMUS_API Fit fit_file(const Context& context, const std::string& source,
                       const ReadOptions& reading, const Options& options,
                       const SparseMatrix* graph = nullptr);

struct PredictionSummary : Summary {
  Overview overview{};
};

// Writes the rows with the model's predictions, as DataFile::write does, and warns of drift.
ULMUS_API PredictionSummary predict_file(const Context& context, const Model& model,
                                         const std::string& source, ReadOptions reading,
                                         const std::filesystem::path& output,
                                         const Extras& extras = {});

}  // namespace ulmus

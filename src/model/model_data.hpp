// What every method ends in.
#pragma once

#include <string>
#include <vector>

#include "core/job.hpp"
#include "core/targets.hpp"
#include "features/input_map.hpp"
#include "learners/predictor.hpp"
#include "trust/support.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

struct ModelData {
  // Not braces, which g++ 12 destroys twice if a later member throws.
  Options options = Options();
  InputMap input{};
  Predictor predictor{};
  Support support{};
  std::vector<std::string> classes{};
  LabelType label_type = LabelType::text;
  std::string target_name{};
  Index n_samples = 0;
  Index n_labeled = 0;
};

// A model with all that is known before the fit.
ModelData blank_model(const Options& options, const Targets& targets);

// Sets the counts of rows, and notes them.
void count_rows(const Job& job, Index n_rows, Index n_labeled, ModelData& model);

// Sets the predictor, and notes what it is.
void set_predictor(const Job& job, Predictor predictor, ModelData& model);

// A classifier's probabilities, or a regression's values.
Matrix<double> model_results(const Context& context, const ModelData& model,
                             const MappedRows& rows);
Matrix<double> model_results(const Context& context, const Model& model, const Samples& samples);

}  // namespace ulmus

// What every method ends in.
#pragma once

#include "features/input_map.hpp"
#include "learners/elm/network.hpp"
#include "trust/calibration.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

// The part of a model that a method fits.
struct Predictor {
  std::vector<Network> networks{};
  // The networks' classes are counted; otherwise their outputs are averaged.
  bool votes = false;
  double inverse_temperature = 1;
  std::optional<double> c{};
  // An autoencoder's pre-trained layer.
  std::optional<HiddenLayer> encoder{};
};

struct ModelData {
  Options options{};
  InputMap input{};
  Predictor predictor{};
  Support support{};
  std::vector<std::string> classes{};
  LabelType label_type = LabelType::text;
  std::string target_name{};
  Index n_samples = 0;
  Index n_labeled = 0;
};

// "sigmoid", or "normalized-rbf and rbf".
std::string activation_names(const Predictor& predictor);

// The networks' mean output, or their shares of the vote.
Matrix<double> combined_outputs(const Context& context, const Predictor& predictor,
                                const RowSource& inputs);

// A classifier's probabilities, or a regression's values.
Matrix<double> model_results(const Context& context, const ModelData& model,
                             const MappedRows& rows);

}  // namespace ulmus

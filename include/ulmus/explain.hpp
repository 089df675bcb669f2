// Why a row got its result. docs/trust.md has the method.
#pragma once

#include <string>
#include <vector>

#include "ulmus/model.hpp"

namespace ulmus {

struct Reason {
  Index column = 0;  // Among Model::columns().
  // The row's cell as text, or one word of a free text. Empty for a gap or an image.
  std::string value{};
  // How much the probability of the row's class, or its first value, falls when this is replaced.
  double effect = 0;
};

struct Explanation {
  // For each row, up to three, the largest effect in either direction first.
  std::vector<std::vector<Reason>> reasons{};
  // For each of the model's columns, the mean size of its effect on these rows.
  std::vector<double> importance{};
};

// Explains the class that `probabilities` rank first; by default, the model's own.
ULMUS_API Explanation explain(const Context& context, const Model& model, const Samples& samples,
                              MatrixView<const double> probabilities = {});

// A row's reasons in one line, such as "plan = monthly; age = 61 (against)".
ULMUS_API std::string to_text(const Model& model, const std::vector<Reason>& reasons);

// For each row, up to three other rows that have a label, the nearest first.
ULMUS_API std::vector<std::vector<Index>> nearest_labeled(const Context& context,
                                                          const Model& model,
                                                          const Samples& samples,
                                                          const Labels& labels);

}  // namespace ulmus

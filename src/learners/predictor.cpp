#include "learners/predictor.hpp"

#include <fmt/format.h>

#include <string_view>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/names.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {

std::string activation_names(const Predictor& predictor) {
  const std::vector<const Network*> networks = predictor.bodies<Network>();
  if (networks.empty()) return "matern";
  const std::string_view first = name_of(networks.front()->layer.activation);
  const std::string_view last = name_of(networks.back()->layer.activation);
  return first == last ? std::string(first) : fmt::format("{} and {}", first, last);
}

Matrix<double> joined_outputs(const Predictor& predictor,
                              const std::function<Matrix<double>(Index)>& outputs_of) {
  const Index count = std::ssize(predictor.terms);
  if (count == 1 && !predictor.votes) return outputs_of(0);
  const auto n_networks = static_cast<double>(count);
  Matrix<double> mean;
  Matrix<double> votes;
  for (Index k = 0; k < count; ++k) {
    const Matrix<double> outputs = outputs_of(k);
    if (k == 0) mean = votes = Matrix<double>(outputs.rows(), outputs.cols());
    axpy<double>(1 / n_networks, outputs.flat(), mean.flat());
    for (Index i = 0; i < votes.rows(); ++i) ++votes(i, argmax(outputs.row(i)));
  }
  if (!predictor.votes) return mean;
  // The mean output casts one more vote, split between the classes, so it can only break a tie.
  softmax_rows(predictor.inverse_temperature, mean);
  axpy<double>(0.99, mean.flat(), votes.flat());
  for (double& share : votes.flat()) share /= n_networks + 0.99;
  return votes;
}

Matrix<double> predictor_outputs(const Context& context, const Predictor& predictor,
                                 const RowSource& inputs) {
  const auto of_terms = [&](const Context& inner, const RowSource& rows) {
    if (!predictor.votes) return term_outputs(inner, predictor.terms, rows);
    const std::vector<const Network*> voters = predictor.bodies<Network>();
    return joined_outputs(predictor,
                          [&](Index k) { return network_outputs(inner, *voters[k], rows); });
  };
  if (predictor.layers.empty()) return of_terms(context, inputs);
  Matrix<double> outputs(inputs.rows(), predictor.n_outputs());
  Progress progress(context, "Predicting", inputs.rows());
  serial_chunks(inputs.rows(), 8192, [&](Index first, Index count) {
    std::vector<Index> rows(count);
    std::iota(rows.begin(), rows.end(), first);
    const Matrix<double> lower = lower_outputs(predictor.layers, SelectedRows(inputs, rows));
    put_rows(of_terms(without_progress(context), MatrixRows<double>(lower)), rows, outputs);
    progress.advance(count);
  });
  return outputs;
}

}  // namespace ulmus

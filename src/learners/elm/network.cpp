#include "learners/elm/network.hpp"

#include "core/execution.hpp"

namespace ulmus {
namespace {

template <class T>
Matrix<double> outputs_in(const Context& context, const Network& network, const RowSource& inputs) {
  const Neurons<T> neurons(network.layer);
  // The largest weight is taken out first: a regression's may be beyond float32's range.
  double unit = std::numeric_limits<double>::min();
  for (const double weight : network.output.flat()) unit = std::max(unit, std::abs(weight));
  Matrix<T> weights(network.output.rows(), network.output.cols());
  std::ranges::transform(network.output.flat(), weights.data(),
                         [unit](double weight) { return static_cast<T>(weight / unit); });

  Matrix<double> outputs(inputs.rows(), weights.cols());
  Progress progress(context, "Predicting", inputs.rows());
  parallel_chunks(inputs.rows(), tile_rows(weights.rows(), 512), [&](Index first, Index count) {
    Matrix<T> hidden(count, weights.rows());
    neurons.apply(inputs, first, hidden);
    const Matrix<T> part = product<T>(hidden, Op::plain, weights, Op::plain);
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < part.cols(); ++j) {
        outputs(first + i, j) = unit * part(i, j) + network.output_bias[j];
      }
    }
    progress.advance(count);
  });
  return outputs;
}

}  // namespace

Matrix<double> network_outputs(const Context& context, const Network& network,
                               const RowSource& inputs) {
  return network.float64 ? outputs_in<double>(context, network, inputs)
                         : outputs_in<float>(context, network, inputs);
}

}  // namespace ulmus

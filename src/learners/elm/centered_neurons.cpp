#include "learners/elm/centered_neurons.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/tile_products.hpp"

namespace ulmus {

template <class T>
CenteredNeurons<T>::CenteredNeurons(const HiddenLayer& layer, const RowSource& inputs)
    : inputs_(inputs), neurons_(std::make_unique<Neurons<T>>(layer)) {
  const SelectedRows sample(inputs, Random(0, Stream::samples).sample(inputs.rows(), 256));
  const Matrix<T> hidden = neurons_->apply_all(sample);
  const std::vector<double> mean = mean_row(MatrixRows<T>(hidden));
  mean_.assign(mean.begin(), mean.end());
  if constexpr (std::is_same_v<T, float>) {
    if (inputs.is_sparse() || layer.size() < min_quantized_neurons) return;
    auto quantized = std::make_unique<Neurons<T>>(layer);
    quantized->quantize_products();
    const double added = squared_distance<T>(quantized->apply_all(sample).flat(), hidden.flat()) /
                         sum(squared_distances(MatrixRows<T>(hidden), mean));
    if (added <= 4 * QuantizedVectors::relative_noise) {
      neurons_ = std::move(quantized);
      noise_ = added;
    }
  }
}

template <class T>
void CenteredNeurons<T>::apply(Index first, Out<T> out) const {
  neurons_->apply(inputs_, first, out);
  for (Index i = 0; i < out.rows(); ++i) axpy<T>(-1, mean_, out.row(i));
}

template class CenteredNeurons<float>;
template class CenteredNeurons<double>;

}  // namespace ulmus

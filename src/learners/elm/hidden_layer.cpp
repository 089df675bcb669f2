#include "learners/elm/hidden_layer.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

std::vector<double> squared_column_norms(const Matrix<float>& matrix) {
  std::vector<double> norms(matrix.cols());
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) norms[j] += square(matrix(i, j));
  }
  return norms;
}

// m of radial_layer(), from a sample of the rows.
double squared_width(Activation activation, const RowSource& inputs, const Matrix<float>& centers,
                     Random& random) {
  const SelectedRows sample(inputs, random.sample(inputs.rows(), 512));
  const std::vector<double> row_norms = squared_distances(sample, {});
  const std::vector<double> center_norms = squared_column_norms(centers);
  Matrix<double> products = multiply_rows<double>(sample, converted<double>(centers.view()));
  std::vector<double> widths;
  for (Index i = 0; i < sample.rows(); ++i) {
    const std::span<double> distances = products.row(i);
    for (Index j = 0; j < centers.cols(); ++j) {
      const double scale = row_norms[i] + center_norms[j];
      distances[j] = scale - 2 * distances[j];
      if (distances[j] < 1e-13 * scale) distances[j] = 0;  // Rounding, not distance.
    }
    const auto sixth = distances.begin() + std::min<Index>(5, centers.cols() - 1);
    std::ranges::nth_element(distances, sixth);
    widths.push_back(activation == Activation::rbf
                         ? sum(distances) / static_cast<double>(centers.cols())
                         : *sixth);
  }
  if (activation == Activation::normalized_rbf || sum(widths) == 0) return positive_median(widths);
  return sum(widths) / static_cast<double>(widths.size());
}

// `centers` are inputs x neurons.
HiddenLayer layer_on_centers(Activation activation, Matrix<float> centers, double gamma) {
  HiddenLayer layer{activation, std::move(centers)};
  for (float& weight : layer.weights.flat()) weight = static_cast<float>(2 * gamma * weight);
  // Taken from the rounded weights, the bias matches the centre that they really have.
  layer.bias = squared_column_norms(layer.weights);
  for (double& bias : layer.bias) bias /= -4 * gamma;
  layer.gamma = activation == Activation::rbf ? gamma : 0;
  return layer;
}

Matrix<float> as_columns(const RowSource& rows) {
  return transposed<float>(materialize<float>(rows).view());
}

}  // namespace

HiddenLayer random_layer(Activation activation, Index n_inputs, Index n_hidden, Random& random) {
  HiddenLayer layer{activation, Matrix<float>(n_inputs, n_hidden), std::vector<double>(n_hidden)};
  for (float& weight : layer.weights.flat()) weight = static_cast<float>(random.uniform(-1, 1));
  for (double& bias : layer.bias) bias = random.uniform(0, 1);
  return layer;
}

HiddenLayer radial_layer(Activation activation, const RowSource& inputs, Index n_hidden,
                         Random& random) {
  Matrix<float> centers = as_columns(SelectedRows(inputs, random.sample(inputs.rows(), n_hidden)));
  const double gamma = 2 / squared_width(activation, inputs, centers, random);
  return layer_on_centers(activation, std::move(centers), gamma);
}

HiddenLayer gaussian_layer(const RowSource& centers, double gamma) {
  return layer_on_centers(Activation::rbf, as_columns(centers), gamma);
}

bool cancels_in_float(const HiddenLayer& layer) { return quantile(layer.bias, 0.05) < -2000; }

template <class T>
Neurons<T>::Neurons(const HiddenLayer& layer)
    : layer_(layer), bias_(layer.bias.begin(), layer.bias.end()) {
  if constexpr (!std::is_same_v<T, float>) widened_ = converted<T>(layer.weights.view());
}

template <class T>
void Neurons<T>::quantize_products() {
  quantized_ = QuantizedVectors::of_columns(layer_.weights);
}

template <class T>
void Neurons<T>::weigh(const Tile<T>& tile, Out<T> out) const {
  if constexpr (std::is_same_v<T, float>) {
    if (quantized_.size() > 0)
      return multiply(QuantizedVectors::of_rows(tile.dense()), 0, quantized_, 0, out);
    tile.multiply(layer_.weights, out);
  } else {
    tile.multiply(widened_, out);
  }
}

template <class T>
void Neurons<T>::apply(const RowSource& inputs, Index first, Out<T> out) const {
  serial_chunks(out.rows(), tile_rows(inputs.cols(), out.rows()), [&](Index begin, Index count) {
    const Tile<T> tile(inputs, first + begin, count);
    const MatrixView<T> part = out.row_range(begin, count);
    weigh(tile, part);
    const auto norms = layer_.gamma > 0 ? tile.squared_distances() : std::vector<double>();
    for (Index i = 0; i < count; ++i) {
      if (layer_.gamma > 0) {
        const auto of_row = static_cast<T>(layer_.gamma * norms[i]);
        for (T& value : part.row(i)) value -= of_row;
      }
      activate<T>(layer_.activation, bias_, part.row(i));
    }
  });
}

template <class T>
Matrix<T> Neurons<T>::apply_all(const RowSource& inputs) const {
  Matrix<T> hidden(inputs.rows(), layer_.size());
  parallel_chunks(inputs.rows(), 256, [&](Index first, Index count) {
    apply(inputs, first, hidden.view().row_range(first, count));
  });
  return hidden;
}

template class Neurons<float>;
template class Neurons<double>;

}  // namespace ulmus

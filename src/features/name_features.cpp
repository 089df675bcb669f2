#include "features/name_features.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

constexpr Index max_clustered_texts = 10'000;
constexpr Index n_name_steps = 4;
// A text's shares of the centres are the softmax of this times its cosines.
constexpr double name_inverse_temperature = 20;

struct Directions {
  std::vector<double> mean;
  Matrix<double> units;  // From the mean to each row, at length 1.
  double mean_length = 0;
};

Directions directions_of(MatrixView<const float> rows) {
  Directions found{mean_row(MatrixRows<float>(rows)), converted<double>(rows)};
  for (Index i = 0; i < rows.rows(); ++i) {
    const std::span<double> row = found.units.row(i);
    axpy<double>(-1, found.mean, row);
    found.mean_length += std::sqrt(squared_norm<double>(row)) * ratio(1, rows.rows());
    normalize(row);
  }
  return found;
}

}  // namespace

void place_names(const Matrix<float>& features, const std::vector<Index>& texts, Task task,
                 MatrixView<float> names) {
  if (names.rows() == 0 || texts.size() < 2) return;
  const Directions of_texts =
      directions_of(take(features, Random(0, Stream::samples).sample(texts, max_clustered_texts)));
  const Matrix<double> anchors = directions_of(names).units;
  Matrix<double> centers = anchors;
  Matrix<double> shares(of_texts.units.rows(), names.rows());
  for (Index step = 0; step < n_name_steps && task == Task::classify; ++step) {
    gemm<double>(of_texts.units, Op::plain, centers, Op::transpose, shares);
    softmax_rows(name_inverse_temperature, shares);
    gemm<double>(shares, Op::transpose, of_texts.units, Op::plain, centers);
    for (Index k = 0; k < names.rows(); ++k) {
      normalize(centers.row(k));
      axpy<double>(1, anchors.row(k), centers.row(k));
      normalize(centers.row(k));
    }
  }
  for (Index k = 0; k < names.rows(); ++k) {
    for (Index j = 0; j < names.cols(); ++j)
      names(k, j) = static_cast<float>(of_texts.mean[j] + of_texts.mean_length * centers(k, j));
  }
}

}  // namespace ulmus

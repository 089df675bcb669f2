#include "features/components.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "core/sparse.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/sparse_products.hpp"
#include "linalg/tile.hpp"

namespace ulmus {
namespace {

constexpr Index sampled_rows = 16'384;
constexpr Index spare_directions = 24;
constexpr Index iterations = 5;

// The directions of one pass, laid out to multiply rows X by.
class PassBasis {
 public:
  PassBasis(const Matrix<double>& basis, std::span<const double> mean)
      : columns_(transposed<double>(basis.view())), mean_score_(basis.rows()) {
    gemv(basis, Op::plain, mean, mean_score_);
  }

  const Matrix<double>& columns() const { return columns_; }

  // Turns X basis' into W (X - mean) basis'. These scores sum to zero over all rows, so X' needs no
  // centring of its own.
  void weigh(std::span<const double> weights, Matrix<double>& scores) const {
    for (Index i = 0; i < scores.rows(); ++i) {
      axpy<double>(-1, mean_score_, scores.row(i));
      scale_by(weights[i], scores.row(i));
    }
  }

 private:
  Matrix<double> columns_;
  std::vector<double> mean_score_;
};

// The entries are left in the source's order, as products need no other.
SparseMatrix entries_of(const RowSource& source, Index first, Index count) {
  SparseMatrix rows{.cols = source.cols()};
  std::vector<Entry> entries;
  for (Index i = first; i < first + count; ++i) {
    source.read_entries(i, entries);
    std::ranges::transform(entries, std::back_inserter(rows.columns), &Entry::column);
    std::ranges::transform(entries, std::back_inserter(rows.values), &Entry::value);
    rows.row_starts.push_back(std::ssize(rows.values));
  }
  return rows;
}

// These two give (X - mean)' W (X - mean) basis', features x directions.
Matrix<double> dense_scatter_times(const RowSource& source, std::span<const double> weights,
                                   std::span<const double> mean, const Matrix<double>& basis) {
  const PassBasis directions(basis, mean);
  const Index chunk = std::max<Index>(256, divided_up(source.rows(), 8));
  std::vector<Matrix<double>> parts(divided_up(source.rows(), chunk));
  parallel_chunks(source.rows(), chunk, [&](Index begin, Index length) {
    Matrix<double>& part = parts[begin / chunk] = Matrix<double>(source.cols(), basis.rows());
    serial_chunks(length, 128, [&](Index first, Index count) {
      const Tile<double> tile(source, begin + first, count);
      Matrix<double> scores(count, basis.rows());
      tile.multiply(directions.columns(), scores);
      directions.weigh(weights.subspan(begin + first), scores);
      tile.add_transposed_product(scores, part);
    });
  });
  for (std::size_t k = 1; k < parts.size(); ++k) axpy<double>(1, parts[k].flat(), parts[0].flat());
  return std::move(parts[0]);
}

Matrix<double> sparse_scatter_times(const RowSource& source, std::span<const double> weights,
                                    std::span<const double> mean, const Matrix<double>& basis) {
  std::vector<double> mean_entries(mean.begin(), mean.end());
  axpy<double>(1, source.shift(), mean_entries);
  const PassBasis directions(basis, mean_entries);
  Matrix<double> image(source.cols(), basis.rows());
  // Each pass reads the rows anew, as keeping those of long texts would take gigabytes.
  serial_chunks(source.rows(), 4096, [&](Index first, Index count) {
    const SparseMatrix rows = entries_of(source, first, count);
    Matrix<double> scores(count, basis.rows());
    add_sparse_product(rows, directions.columns(), scores);
    directions.weigh(weights.subspan(first), scores);
    add_sparse_product(transposed(rows), scores, image);
  });
  return image;
}

// (X - mean)' W (X - mean), summed in float32.
Matrix<double> scatter_matrix(const RowSource& source, std::span<const double> weights,
                              std::span<const double> mean) {
  const double unit = std::ranges::max(weights);
  Matrix<float> centered(std::min<Index>(source.rows(), 2048), source.cols());
  Matrix<float> scatter(source.cols(), source.cols());
  serial_chunks(source.rows(), centered.rows(), [&](Index begin, Index length) {
    parallel_chunks(length, 256, [&](Index first, Index count) {
      std::vector<double> row(source.cols());
      for (Index i = first; i < first + count; ++i) {
        source.read(begin + i, row);
        const double root = std::sqrt(weights[begin + i] / unit);
        for (Index j = 0; j < source.cols(); ++j) {
          centered(i, j) = static_cast<float>(root * (row[j] - mean[j]));
        }
      }
    });
    syrk<float>(centered.view().row_range(0, length), Op::transpose, scatter, 1);
  });
  mirror_lower<float>(scatter);
  return converted<double>(scatter.view());
}

// An eigenvector's sign is arbitrary; this fixes it.
void make_largest_entry_positive(std::span<double> vector) {
  if (std::ranges::max(vector) < -std::ranges::min(vector)) scale_by(-1, vector);
}

}  // namespace

Projection fit_components(const Context& context, const RowSource& source,
                          std::span<const double> weights, Index count, std::uint64_t seed) {
  Random random(seed, Stream::components);
  Matrix<double> basis(std::min(source.cols(), count + spare_directions), source.cols());
  require_memory(context, 12 * bytes_of<double>(basis.rows(), basis.cols()), "the components",
                 lowering({"n_components"}));
  for (double& value : basis.flat()) value = random.uniform(-1, 1);
  const std::vector<Index> rows = random.sample(source.rows(), std::max(sampled_rows, 4 * count));
  const std::vector<double> sample_weights = weights_of(weights, rows);
  const SelectedRows sample(source, rows);
  const std::vector<double> mean = mean_row(sample, sample_weights);

  const Index passes = basis.rows() == basis.cols() ? 1 : iterations;
  Progress progress(context, "Principal components", passes);
  const bool is_tall = !source.is_sparse() && passes > 1 &&
                       sample.rows() >= std::max<Index>(4096, 6 * sample.cols());
  const Matrix<double> scatter =
      is_tall ? scatter_matrix(sample, sample_weights, mean) : Matrix<double>();
  const auto scatter_times = source.is_sparse() ? sparse_scatter_times : dense_scatter_times;
  Matrix<double> image;
  for (Index pass = 0; pass < passes; ++pass) {
    if (pass > 0) basis = transposed<double>(image.view());
    orthonormalize_rows(basis);
    image = is_tall ? product<double>(scatter, Op::plain, basis, Op::transpose)
                    : scatter_times(sample, sample_weights, mean, basis);
    progress.advance();
  }
  const Eigenpairs rotation =
      largest_eigenpairs(product<double>(basis, Op::plain, image, Op::plain), count);
  Matrix<double> directions = product<double>(rotation.vectors, Op::plain, basis, Op::plain);
  for (Index k = 0; k < count; ++k) make_largest_entry_positive(directions.row(k));

  Projection projection{transposed<float>(directions.view()), std::vector<double>(count)};
  gemv(converted<double>(projection.directions.view()), Op::transpose, mean, projection.offset);
  return projection;
}

template <class T>
Matrix<double> project(const Projection& projection, const RowSource& source) {
  const Matrix<T> directions = converted<T>(projection.directions.view());
  Matrix<double> scores(source.rows(), directions.cols());
  parallel_chunks(source.rows(), tile_rows(source.cols(), 256), [&](Index first, Index count) {
    Matrix<T> part(count, directions.cols());
    Tile<T>(source, first, count).multiply(directions, part);
    for (Index i = 0; i < count; ++i) {
      std::ranges::transform(part.row(i), projection.offset, scores.row(first + i).begin(),
                             std::minus());
    }
  });
  return scores;
}

template Matrix<double> project<float>(const Projection&, const RowSource&);
template Matrix<double> project<double>(const Projection&, const RowSource&);

}  // namespace ulmus

#include "graph/coding/sketch.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "core/row_source.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {
namespace {

constexpr Index max_directions = 256;
// The tails may hold this share of the rows' squared length.
constexpr double tail_share = 0.06;
// Added to a tail's share, it covers the rounding of the head and of its products.
constexpr float rounding_share = 1e-3F;

}  // namespace

std::optional<Sketch> Sketch::of(In<float> rows) {
  const Index n_tried = std::min({max_directions, rows.rows(), rows.cols() / 3}) / 16 * 16;
  Random random(0, Stream::components);
  const MatrixRows<float> all(rows);
  const Matrix<float> sample =
      materialize<float>(SelectedRows(all, random.sample(rows.rows(), 2048)));
  // Orthogonal iteration leaves the directions roughly in the order of their shares.
  Matrix<float> directions = converted<float>(sample.view().row_range(0, n_tried));
  Matrix<float> scores;
  for (Index pass = 0; pass < 2; ++pass) {
    scores = product<float>(directions, Op::plain, sample, Op::transpose);
    Matrix<double> basis =
        converted<double>(product<float>(scores, Op::plain, sample, Op::plain).view());
    orthonormalize_rows(basis);
    directions = converted<float>(basis.view());
  }
  scores = product<float>(directions, Op::plain, sample, Op::transpose);
  double needed = (1 - tail_share) * squared_norm<float>(sample.flat());
  for (Index k = 1; k <= n_tried; ++k) {
    needed -= squared_norm<float>(scores.row(k - 1));
    if (needed <= 0 && k % 16 == 0) return Sketch(rows, directions.view().row_range(0, k));
  }
  return std::nullopt;
}

Sketch::Sketch(In<float> rows, In<float> directions)
    : directions_(QuantizedVectors::of_rows(directions)), tails_(rows.rows()) {
  Matrix<float> heads(rows.rows(), directions.rows());
  parallel_chunks(rows.rows(), 256, [&](Index first, Index count) {
    copy_into(heads_of(rows.row_range(first, count), std::span(tails_).subspan(first)).view(),
              heads.view().row_range(first, count));
  });
  heads_ = QuantizedVectors::of_rows(heads);
}

Matrix<float> Sketch::heads_of(In<float> vectors, std::span<float> tails) const {
  Matrix<float> heads(vectors.rows(), directions_.size());
  multiply(QuantizedVectors::of_rows(vectors), 0, directions_, 0, heads);
  for (Index i = 0; i < vectors.rows(); ++i) {
    const auto whole = squared_norm<float>(vectors.row(i));
    const float rest = std::max(whole - squared_norm<float>(heads.row(i)), 0.0F);
    tails[i] = std::sqrt(rest + rounding_share * whole);
  }
  return heads;
}

std::vector<float> Sketch::estimate(In<float> vectors, Out<float> out) const {
  std::vector<float> tails(vectors.rows());
  multiply(QuantizedVectors::of_rows(heads_of(vectors, tails)), 0, heads_, 0, out);
  return tails;
}

}  // namespace ulmus

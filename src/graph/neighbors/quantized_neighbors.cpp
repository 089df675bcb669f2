#include "core/arrays.hpp"
#include "graph/neighbors/neighbor_scores.hpp"
#include "linalg/kernels.hpp"
#include "linalg/quantized.hpp"

namespace ulmus {
namespace {

// The search keeps this many candidates more than are wanted.
constexpr Index spare_candidates = 4;

class QuantizedSearch {
 public:
  QuantizedSearch(const Matrix<float>& augmented, Index count)
      : points_(augmented.view().col_range(0, augmented.cols() - 1)),
        quantized_(QuantizedVectors::of_rows(points_)),
        top_ks_(augmented.rows(), TopK(count)) {
    for (Index i = 0; i < augmented.rows(); ++i) offsets_.push_back(augmented.row(i).back());
  }

  // Offers the blocks that start at rows `first` and `other` to each other, from one product.
  void compare(Index first, Index other) {
    const auto size = [&](Index start) { return std::min(block_queries, points_.rows() - start); };
    Matrix<float> products(size(first), size(other));
    multiply(quantized_, first, quantized_, other, products);
    if (other != first) offer(transposed<float>(products.view()), other, first);
    offer(std::move(products), first, other);
  }

  // False if rounding may have hidden a neighbour.
  bool rank(Index row, Neighbors& neighbors) {
    std::vector<Candidate> candidates;
    for (const std::int32_t other : top_ks_[row].best()) {
      candidates.emplace_back(squared_distance<float>(points_.row(row), points_.row(other)), other);
    }
    record(row, candidates, neighbors);
    // What was passed over scored below the farthest candidate, give or take the error of both.
    const double farthest = candidates.back().first;
    const double last = candidates[neighbors.count() - 1].first;
    const double length = std::sqrt(-2 * offsets_[row]);
    const double error = QuantizedVectors::product_error * length * (length + std::sqrt(farthest));
    return last == 0 || farthest - last > 4 * error;
  }

 private:
  void offer(Matrix<float> products, Index query, Index reference) {
    const auto offsets = std::span(offsets_).subspan(reference, products.cols());
    for (Index i = 0; i < products.rows(); ++i) {
      axpy<float>(1, offsets, products.row(i));
      top_ks_[query + i].offer(products.row(i), reference, query + i);
    }
  }

  MatrixView<const float> points_;
  QuantizedVectors quantized_;
  std::vector<float> offsets_;
  std::vector<TopK> top_ks_;
};

}  // namespace

std::vector<bool> find_quantized_neighbors(const Matrix<float>& augmented, Neighbors& neighbors,
                                           Progress& progress) {
  const Index n = augmented.rows();
  const Index n_blocks = divided_up(n, block_queries);
  QuantizedSearch search(augmented, neighbors.count() + spare_candidates);
  // In sorted data a block holds its own neighbours, so that goes first.
  parallel_chunks(n, block_queries,
                  [&](Index first, Index /*count*/) { search.compare(first, first); });
  // A round pairs the blocks whose numbers have one sum, so no two threads share a TopK.
  serial_chunks(n, block_queries, [&](Index sum, Index n_rows) {
    parallel_each(n_blocks, 1, [&](Index block) {
      const Index other = (sum / block_queries + n_blocks - block) % n_blocks;
      if (block < other) search.compare(block * block_queries, other * block_queries);
      progress.advance(0);
    });
    progress.advance(n_rows);
  });

  std::vector<char> found(n_blocks);
  parallel_chunks(n, block_queries, [&](Index first, Index count) {
    Index row = first;
    while (row < first + count && search.rank(row, neighbors)) ++row;
    found[first / block_queries] = static_cast<char>(row == first + count);
  });
  return {found.begin(), found.end()};
}

}  // namespace ulmus

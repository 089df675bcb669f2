#include "linalg/distances.hpp"

#include <algorithm>
#include <vector>

#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

void visit_distances(const Matrix<float>& from, const Matrix<float>& to,
                     const std::function<void(Index, std::span<float>)>& visit) {
  std::vector<float> norms(to.rows());
  for (Index j = 0; j < to.rows(); ++j) norms[j] = squared_norm<float>(to.row(j));
  parallel_chunks(from.rows(), 64, [&](Index first, Index count) {
    Matrix<float> distances(count, to.rows());
    for (Index i = 0; i < count; ++i) {
      const auto row_norm = squared_norm<float>(from.row(first + i));
      std::ranges::transform(norms, distances.row(i).begin(),
                             [row_norm](float n) { return n + row_norm; });
    }
    gemm<float>(from.view().row_range(first, count), Op::plain, to, Op::transpose, distances, -2,
                1);
    for (Index i = 0; i < count; ++i) visit(first + i, distances.row(i));
  });
}

}  // namespace ulmus

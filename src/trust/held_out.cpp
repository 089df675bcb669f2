#include "trust/held_out.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"

namespace ulmus {

Matrix<double> cross_fitted(
    Index n_rows, Index n_outputs,
    const std::function<Matrix<double>(const std::vector<Index>& fitted)>& results_from) {
  constexpr Index n_parts = 5;
  const std::vector<Index> all = all_indices(n_rows);
  Matrix<double> results(n_rows, n_outputs);
  parallel_each(std::min(n_parts, n_rows), 1, [&](Index part) {
    const auto members = indices_where(n_rows, [part](Index i) { return i % n_parts == part; });
    put_rows(take(results_from(without(all, members)), members), members, results);
  });
  return results;
}

}  // namespace ulmus

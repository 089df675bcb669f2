// The rows as the fused graph and the learners of `auto` compare them.
#pragma once

#include "features/input_map.hpp"

namespace ulmus {

// Principal components that are kept. Neighbours are sought among the leading ones, which is faster
// and leaves out the noisiest directions.
inline constexpr Index kept_components = 128;
inline constexpr Index leading_components = 50;

// The centred inputs of `chosen` rows. Many columns become principal components.
Matrix<double> principal_scores(const Job& job, const MappedRows& rows,
                                const std::vector<Index>& chosen);

// Those scores, made fit for distances. Where columns share a unit, only a row's direction
// counts, not its contrast or length. Where they do not, each counts by its relevance.
Matrix<float> similarity_view(const Job& job, const MappedRows& rows,
                              const std::vector<Index>& chosen);

template <class T>
MatrixView<const T> leading_columns(const Matrix<T>& scores) {
  return scores.view().col_range(0, std::min(scores.cols(), leading_components));
}

}  // namespace ulmus

#include "features/views.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "features/relevance.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"

namespace ulmus {

Matrix<double> principal_scores(const Job& job, const MappedRows& rows,
                                const std::vector<Index>& chosen) {
  const SelectedRows inputs(rows.coordinates(), chosen);
  if (rows.map().projection || inputs.cols() <= leading_components) {
    Matrix<double> scores = materialize<double>(inputs);
    const std::vector<double> mean = mean_row(MatrixRows<double>(scores));
    for (Index i = 0; i < scores.rows(); ++i) axpy<double>(-1, mean, scores.row(i));
    return scores;
  }
  const Index count = std::min({inputs.cols(), inputs.rows(), kept_components});
  return project<double>(fit_components(job.context, inputs, {}, count, job.options.seed), inputs);
}

Matrix<float> similarity_view(const Job& job, const MappedRows& rows,
                              const std::vector<Index>& chosen) {
  Matrix<double> view = principal_scores(job, rows, chosen);
  const InputMap& map = rows.map();
  if (map.units == Units::shared && !map.tabular) {
    parallel_each(view.rows(), 4096, [&](Index i) { normalize(view.row(i)); });
  } else if (map.units != Units::unknown && !map.projection &&
             rows.coordinates().cols() <= leading_components) {
    weigh_by_relevance(view, rows.coordinate_columns());
  }
  return converted<float>(view.view());
}

}  // namespace ulmus

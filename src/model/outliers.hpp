// The rows that a model's labels cannot speak for.
#pragma once

#include <string>
#include <vector>

#include "model/model_data.hpp"

namespace ulmus {

// What coverage is judged on. Texts and images keep all their features: a new topic lies mostly
// outside the training rows' principal components.
const RowSource& compared_rows(const MappedRows& rows);

// Some of those rows, times the `factors` if there are any.
Matrix<float> compared_points(const MappedRows& rows, std::vector<Index> chosen,
                              std::span<const double> factors = {});

// Each row's worst cover in any group. A date far outside the training rows' makes an outlier too.
std::vector<Cover> row_covers(const ModelData& model, const Samples& samples);

// The rows that are among the labelled ones that the model keeps, in rising order. There are none
// if those often repeat each other, as another row may then equal one by chance.
std::vector<Index> learned_rows(const ModelData& model, const Samples& samples);

// Up to three of the `rows`, by their text or else by their `position` in the data.
std::vector<std::string> example_rows(const ModelData& model, const Samples& samples,
                                      std::span<const Index> rows,
                                      const std::function<Index(Index)>& position);

}  // namespace ulmus

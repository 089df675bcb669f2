#include "suggest/doubts.hpp"

#include "auto/tuning.hpp"
#include "core/arrays.hpp"
#include "core/text.hpp"
#include "model/model_data.hpp"

namespace ulmus {
namespace {

// The variance of the number of tags that a row has.
double tags_doubt(std::span<const double> probabilities) {
  double variance = 0;
  for (const double chance : probabilities) variance += chance * (1 - chance);
  return variance;
}

// The size of an error at this value, over that at the lowest label, as the intervals have it.
double values_doubt(std::span<const double> values, std::span<const Errors> errors) {
  double size = 0;
  for (std::size_t j = 0; j < errors.size(); ++j) size += errors[j].scale.size(values[j]);
  if (std::getenv("DS") && !errors.empty()) return std::pow(size, std::atof(std::getenv("DS")));
  return errors.empty() ? 1 : size;
}

}  // namespace

std::vector<double> row_doubts(const ModelFit& fit) {
  const std::optional<Assessment>& assessment = fit.model.data().assessment;
  const std::vector<Errors> errors = assessment ? assessment->errors : std::vector<Errors>();
  return transformed(all_indices(fit.given.rows()), [&](Index row) {
    const std::span<const double> result = fit.results.all.row(row);
    return tuning::min_suggestion_weight +
           (fit.given.task() == Task::regress ? values_doubt(result, errors) : tags_doubt(result));
  });
}

std::string guess_text(Task task, std::span<const double> result, const Legend& legend) {
  return task == Task::regress ? rounded_text(result[0], 4) : kind_of(task).text(result, legend);
}

}  // namespace ulmus

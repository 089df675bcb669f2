// What a model states of the rows that it was fitted to.
#include "model/model_data.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

std::optional<Estimate> estimate(const Model& model) {
  const std::optional<Assessment>& assessment = model.data().assessment;
  if (!assessment || assessment->is_withheld) return std::nullopt;
  return assessment->estimate;
}

Overview overview(const Model& model) {
  const ModelData& data = model.data();
  Overview known{estimate(model), data.class_estimates, data.outlier_share};
  if (!known.estimate || !data.assessment || data.assessment->recalls.empty()) return known;
  for (std::size_t k = 0; k < known.classes.size(); ++k)
    known.classes[k].recall = data.assessment->recalls[k];
  return known;
}

}  // namespace ulmus

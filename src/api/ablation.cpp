#include "api/ablation.hpp"

#include "fit/fit_model.hpp"

namespace ulmus {

Matrix<double> label_without(const Context& context, const Samples& samples, const Labels& labels,
                             const Options& options, const std::vector<std::string>& stages) {
  Call call(context, options);
  const FitInputs inputs = checked_inputs(call.job(), samples, labels, nullptr);
  return labeling_of(fit_model(call.job(), inputs, {true, ablation(stages)})).transduction;
}

}  // namespace ulmus

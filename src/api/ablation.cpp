#include "api/ablation.hpp"

#include "api/training.hpp"

namespace ulmus {

Matrix<double> label_without(const Context& context, const Samples& samples, const Labels& labels,
                             const Options& options, const std::vector<std::string>& stages) {
  Call call(context, options);
  const Targets targets = targets_of(labels, options.task, samples.rows());
  return labeling_of(
             train(call.job(), samples, targets, nullptr, true, {stages.begin(), stages.end()}))
      .transduction;
}

}  // namespace ulmus

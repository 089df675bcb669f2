#include "suggest/audit.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "trust/correctness.hpp"

namespace ulmus {
namespace {

// In proportion to the `sizes` as far as none exceeds 1, and with a sum of `count`.
std::vector<double> inclusion_chances(const std::vector<double>& sizes, Index count) {
  std::vector<double> chances(sizes.size());
  double sizes_left = sum(sizes);
  auto count_left = static_cast<double>(count);
  for (const Index i : largest_first(sizes)) {
    chances[i] = std::min(count_left * sizes[i] / sizes_left, 1.0);
    sizes_left -= sizes[i];
    count_left -= chances[i];
  }
  return chances;
}

}  // namespace

Suggestions audit_rows(const Job& job, const FitInputs& inputs, const std::vector<Index>& open,
                       Index count) {
  require_support(job.options.task, "audit");
  if (labeled_rows(inputs.targets).empty())
    fail(phrase("no row has a label, so none is doubtful"), {phrase("use {}", option("random"))});
  Summary unreported;
  const Job quiet{job.context, job.options, unreported};
  const ModelFit fit =
      fit_model(quiet, checked_inputs(quiet, inputs.samples, inputs.targets, inputs.graph),
                {true, for_rows_alone});
  const ModelData& model = fit.model.data();
  const std::vector<Prediction> predictions =
      model.kind().predictions(take(fit.results.all, open), model.legend());
  count = std::min(count, std::ssize(open));
  const std::vector<double> chances = inclusion_chances(
      transformed(predictions, [](Prediction row) { return std::sqrt(error_variance(row)); }),
      count);

  // Systematic sampling: a row is drawn where the running sum of the chances passes a whole number.
  std::map<Index, double> weights;
  double running = Random(job.options.seed, Stream::audit).uniform();
  for (const Index i : largest_first(transformed(predictions, &Prediction::confidence))) {
    running += chances[i];
    if (running >= static_cast<double>(weights.size() + 1))
      weights[open[i]] = ratio(count, std::ssize(open)) / chances[i];
  }
  Suggestions audit;
  for (const auto& [row, weight] : weights) {
    audit.rows.push_back(row);
    audit.provenance.push_back({Asked::random, std::round(1e4 * weight) / 1e4});
  }
  return audit;
}

}  // namespace ulmus

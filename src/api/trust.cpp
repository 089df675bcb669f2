#include "ulmus/trust.hpp"

#include "evaluate/label_ranking.hpp"
#include "explain/drift.hpp"
#include "explain/new_rows.hpp"
#include "model/outliers.hpp"

namespace ulmus {

Summary check_drift(const Context& context, const Model& model, const Samples& samples) {
  Call call(context, model.options());
  Drift drift(model.data());
  drift.add(samples);
  const bool columns_drifted = drift.warn_of_columns(call.job().summary);
  if (samples.rows() >= min_warned_outliers) {
    constexpr Index max_judged = 300;  // They take no time beside a prediction.
    NewRows rows(model.data());
    rows.judge(samples, max_judged);
    rows.warn_of_outliers(columns_drifted, call.job().summary);
  }
  return call.finish();
}

std::vector<Cover> covers(const Context& context, const Model& model, const Samples& samples) {
  const ThreadScope threads(context);
  return row_covers(model.data(), samples);
}

Overview overview(const Context& context, const Model& model, const Samples& samples) {
  const ThreadScope threads(context);
  NewRows rows(model.data());
  rows.judge(samples, max_judged_new_rows);
  rows.add(model_results(context, model, samples));
  return rows.overview();
}

Review review(const Context& context, const Samples& samples, const Labels& labels,
              const Options& options, const SparseMatrix* graph) {
  validate(options);
  Call call(context, options);
  Review ranked = review_labels(call.job(), checked_inputs(call.job(), samples, labels, graph));
  ranked.summary = call.finish();
  return ranked;
}

}  // namespace ulmus

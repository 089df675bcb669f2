#include "ulmus/trust.hpp"

#include "evaluate/label_ranking.hpp"
#include "explain/drift.hpp"

namespace ulmus {

Summary check_drift(const Context& context, const Model& model, const Samples& samples) {
  Call call(context, model.options());
  Drift drift(model.data());
  drift.add(samples);
  drift.warn_of_columns(call.job().summary);
  return call.finish();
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

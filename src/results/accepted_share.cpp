#include "results/accepted_share.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

std::optional<double> accepted_share(const ModelFit& fit, double rate) {
  const CoveredRows& rows = fit.covered;
  const Matrix<double> results =
      rows.judged.empty() ? fit.results.held_out.results : take(fit.results.all, rows.judged);
  if (results.empty()) return std::nullopt;
  const Acceptance acceptance = accept(fit.model, results, rate, rows.covers);
  if (!acceptance.summary.messages.empty()) return std::nullopt;
  return ratio(std::ranges::count(acceptance.accepted, true), results.rows());
}

}  // namespace ulmus

#include "results/accepted_share.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/capabilities.hpp"

namespace ulmus {

std::optional<Acceptance> fit_acceptance(const ModelFit& fit, double rate) {
  if (!supports(fit.given.task(), "accept")) return std::nullopt;
  const CoveredRows& rows = fit.covered;
  const Matrix<double> results =
      rows.judged.empty() ? fit.results.held_out.results : take(fit.results.all, rows.judged);
  if (results.empty()) return std::nullopt;
  Acceptance acceptance = accept(fit.model, results, rate, rows.covers);
  if (!acceptance.summary.messages.empty()) return std::nullopt;
  return acceptance;
}

std::optional<double> accepted_share(const ModelFit& fit, double rate) {
  const std::optional<Acceptance> acceptance = fit_acceptance(fit, rate);
  if (!acceptance) return std::nullopt;
  return ratio(std::ranges::count(acceptance->accepted, true), std::ssize(acceptance->accepted));
}

}  // namespace ulmus

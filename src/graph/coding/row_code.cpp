#include "graph/coding/row_code.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

constexpr Index max_rounds = 1000;

}  // namespace

void RowCode::start(double penalty) {
  lasso_ = Lasso(penalty, n_positive_);
  n_rounds_ = 1;
}

void RowCode::scores(std::span<const float> correlations, std::span<float> out) const {
  // The penalty comes from correlations of either sign.
  const Index n_signed = has_started() ? n_positive_ : 0;
  for (Index j = 0; j < n_signed; ++j) out[j] = correlations[j];
  copy_magnitudes(correlations.subspan(n_signed), out.subspan(n_signed));
  out[row_] = -std::numeric_limits<float>::infinity();
  for (const std::int32_t atom : lasso_.atoms()) out[atom] = out[row_];
}

std::vector<Entry> RowCode::residual() const {
  std::vector<Entry> terms;
  terms.reserve(n_active() + 1);
  for (Index k = 0; k < n_active(); ++k) {
    terms.push_back({lasso_.atoms()[k], -lasso_.coefficients()[k]});
  }
  terms.push_back({row_, 1});
  return terms;
}

bool RowCode::improve(std::span<const std::int32_t> joining, const Products& products) {
  if (++n_rounds_ > max_rounds) return false;
  std::vector<std::int32_t> columns(joining.begin(), joining.end());
  columns.insert(columns.end(), lasso_.atoms().begin(), lasso_.atoms().end());
  columns.push_back(row_);
  Matrix<double> gram(std::ssize(joining), std::ssize(columns));
  products(joining, columns, gram);
  std::vector<double> q(joining.size());
  for (Index i = 0; i < gram.rows(); ++i) q[i] = gram.row(i).back();
  lasso_.improve(joining, gram.view().col_range(0, gram.cols() - 1), q);
  return std::ranges::find_first_of(joining, lasso_.atoms()) != joining.end();
}

void CodeCollector::record(const RowCode& code, bool optimal) {
  std::vector<Entry>& entries = entries_[code.row()];
  for (const auto [atom, weight] : code.residual()) {
    // Atoms beyond the rows are the identity's.
    if (atom != code.row() && atom < std::ssize(entries_)) entries.push_back({atom, -weight});
  }
  recorded_[code.row()] = 1;
  if (!optimal) ++n_unfinished_;
  progress_.advance();
}

std::vector<Index> CodeCollector::missing_rows() const {
  return indices_where(std::ssize(recorded_), [&](Index row) { return recorded_[row] == 0; });
}

Codes CodeCollector::codes() && {
  const Index n = std::ssize(entries_);
  return {compress(std::move(entries_), n), n_unfinished_};
}

}  // namespace ulmus

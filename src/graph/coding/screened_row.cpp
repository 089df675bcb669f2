#include "graph/coding/screened_row.hpp"

#include "graph/neighbors/top_k.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// These trade one kind of work for another, and do not change what counts as optimal. The first two
// are for a code of up to `usual_active` atoms, and grow with a larger one.
constexpr Index usual_pool = 80;
constexpr Index usual_joining = 12;
constexpr Index usual_active = 96;
// With fewer violators than this, a pool is spent, and so is the sketch until the next sweep.
constexpr Index min_violators = 16;
// An atom whose estimated score is this share of the limit may enter the pool.
constexpr float pool_bar = 0.75F;

Index grown(Index count, const RowCode& code) {
  return std::max(count, code.n_active() * count / usual_active);
}

}  // namespace

WorkingSetSearch::WorkingSetSearch(const QuantizedRows& atoms, std::span<const float> tails,
                                   double alpha)
    : atoms_(atoms),
      tails_(tails),
      alpha_(alpha),
      residual_(1, atoms.padded_cols()),
      quantized_residual_(1, atoms.cols()),
      scores_(atoms.rows()) {}

void WorkingSetSearch::form_residual(const RowCode& code, Out<float> out) const {
  const std::vector<Entry> terms = code.residual();
  std::vector<std::int32_t> atoms(terms.size());
  Matrix<double> weights(1, std::ssize(terms));
  std::ranges::transform(terms, atoms.begin(), &Entry::column);
  std::ranges::transform(terms, weights.data(), &Entry::value);
  std::ranges::fill(out.row(0), 0);
  add_combinations(weights, {atoms_, atoms}, out);
}

Next WorkingSetSearch::advance(RowCode& code, const Correlations& correlations) {
  quantized_residual_.set(0, correlations.residual);
  code.scores(correlations.values, scores_);
  if (!code.has_started()) {
    const std::optional<float> largest = largest_score(code, correlations.tail);
    if (!largest) return Next::sweep;
    if (alpha_ * *largest * code_tolerance < QuantizedRows::product_error) return Next::too_coarse;
    code.start(alpha_ * *largest);
    code.scores(correlations.values, scores_);
  }
  std::optional<Pool> pool =
      approximate_top_k(scores_, grown(usual_pool, code), pool_bar * code.limit());
  Scores violators = measure(code, *pool, code.limit());
  if (violators.empty()) {
    pool = possible_violators(correlations.tail, code.limit());
    if (!pool) return Next::sweep;
    violators = measure(code, *pool, code.limit());
    if (violators.empty()) return Next::optimal;
  }
  const bool keeps_estimating = correlations.swept || std::ssize(violators) >= min_violators;
  if (!add_violators(*std::move(pool), std::move(violators), code)) return Next::too_coarse;
  return keeps_estimating ? Next::estimate : Next::sweep;
}

WorkingSetSearch::Scores WorkingSetSearch::measure(const RowCode& code, const Pool& pool,
                                                   float bar) const {
  static constexpr std::array<std::int32_t, 1> only_row{0};
  Matrix<double> correlations(1, std::ssize(pool));
  multiply({quantized_residual_, only_row}, {atoms_, pool}, correlations);
  Scores scores(pool.size());
  std::size_t kept = 0;
  for (Index k = 0; k < std::ssize(pool); ++k) {
    scores[kept] = {code.score(pool[k], correlations(0, k)), pool[k]};
    kept += scores[kept].first > bar ? 1 : 0;
  }
  scores.resize(kept);
  const auto first = std::min(std::ssize(scores), grown(usual_joining, code));
  std::ranges::nth_element(scores, scores.begin() + first, std::greater());
  return scores;
}

std::optional<WorkingSetSearch::Pool> WorkingSetSearch::possible_violators(float tail, float bar) {
  axpy<float>(tail, tails_, scores_);
  Pool pool = positions_above(scores_, bar);
  if (tail > 0 && std::ssize(pool) > atoms_.rows() / 16) return std::nullopt;
  return pool;
}

std::optional<float> WorkingSetSearch::largest_score(const RowCode& code, float tail) {
  float largest = 0;
  const auto raise = [&](const Pool& pool) {
    for (const auto& [score, atom] : measure(code, pool, largest))
      largest = std::max(largest, score);
  };
  raise(approximate_top_k(scores_, 4, 0));
  const std::optional<Pool> rivals = possible_violators(tail, largest);
  if (!rivals) return std::nullopt;
  raise(*rivals);
  return largest;
}

// Violators join a few at a time, as each cures others. The pool is in the cache by now, so
// measuring it again costs less than their products would.
bool WorkingSetSearch::add_violators(Pool pool, Scores violators, RowCode& code) {
  const auto products = [&](auto a, auto b, Out<double> out) {
    multiply({atoms_, a}, {atoms_, b}, out);
  };
  while (!violators.empty()) {
    Pool joining(std::min(std::ssize(violators), grown(usual_joining, code)));
    for (std::size_t k = 0; k < joining.size(); ++k) joining[k] = violators[k].second;
    if (!code.improve(joining, products)) return false;
    if (std::ssize(violators) < min_violators) break;
    for (const std::int32_t atom : joining) {
      *std::ranges::find(pool, atom) = pool.back();
      pool.pop_back();
    }
    form_residual(code, residual_);
    quantized_residual_.set(0, residual_.row(0).first(atoms_.cols()));
    violators = measure(code, pool, code.limit());
  }
  return true;
}

}  // namespace ulmus

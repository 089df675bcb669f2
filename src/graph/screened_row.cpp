#include "graph/screened_row.hpp"

#include "graph/shortlist.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

// These trade one kind of work for another, and do not change what counts as optimal. The first two
// are for a code of up to `usual_active` atoms, and grow with a larger one.
constexpr Index usual_pool = 80;
constexpr Index usual_joining = 12;
constexpr Index usual_active = 96;
// With fewer violators than this, a pool is spent, and so is the sketch until the next sweep.
constexpr Index fewest_violators = 16;
// An atom that seems to pull with this share of the limit may enter the pool.
constexpr float pool_bar = 0.75F;

Index grown(Index count, const RowCode& code) {
  return std::max(count, code.n_active() * count / usual_active);
}

}  // namespace

Prospector::Prospector(const RoundedRows& atoms, std::span<const float> tails, double alpha)
    : atoms_(atoms),
      tails_(tails),
      alpha_(alpha),
      residual_(1, atoms.padded_cols()),
      rounded_residual_(1, atoms.cols()),
      pulls_(atoms.rows()) {}

void Prospector::form_residual(const RowCode& code, Out<float> out) const {
  const std::vector<Entry> terms = code.residual();
  std::vector<std::int32_t> atoms(terms.size());
  Matrix<double> weights(1, std::ssize(terms));
  std::ranges::transform(terms, atoms.begin(), &Entry::column);
  std::ranges::transform(terms, weights.data(), &Entry::value);
  std::ranges::fill(out.row(0), 0);
  add_combinations(weights, {atoms_, atoms}, out);
}

Next Prospector::advance(RowCode& code, const Correlations& correlations) {
  rounded_residual_.set(0, correlations.residual);
  code.pulls(correlations.values, pulls_);
  if (!code.has_started()) {
    const std::optional<float> largest = strongest_pull(code, correlations.tail);
    if (!largest) return Next::sweep;
    if (alpha_ * *largest * code_tolerance < RoundedRows::product_error) return Next::left;
    code.start(alpha_ * *largest);
    code.pulls(correlations.values, pulls_);
  }
  std::optional<Pool> pool = about_best(pulls_, grown(usual_pool, code), pool_bar * code.limit());
  Pulls violators = measure(code, *pool, code.limit());
  if (violators.empty()) {
    pool = unrefuted(correlations.tail, code.limit());
    if (!pool) return Next::sweep;
    violators = measure(code, *pool, code.limit());
    if (violators.empty()) return Next::optimal;
  }
  const bool fruitful = correlations.swept || std::ssize(violators) >= fewest_violators;
  if (!draw_from(*std::move(pool), std::move(violators), code)) return Next::left;
  return fruitful ? Next::estimate : Next::sweep;
}

Prospector::Pulls Prospector::measure(const RowCode& code, const Pool& pool, float bar) const {
  static constexpr std::array<std::int32_t, 1> only_row{0};
  Matrix<double> correlations(1, std::ssize(pool));
  multiply({rounded_residual_, only_row}, {atoms_, pool}, correlations);
  Pulls pulls(pool.size());
  std::size_t kept = 0;
  for (Index k = 0; k < std::ssize(pool); ++k) {
    pulls[kept] = {code.pull(pool[k], correlations(0, k)), pool[k]};
    kept += pulls[kept].first > bar ? 1 : 0;
  }
  pulls.resize(kept);
  const auto first = std::min(std::ssize(pulls), grown(usual_joining, code));
  std::ranges::nth_element(pulls, pulls.begin() + first, std::greater());
  return pulls;
}

std::optional<Prospector::Pool> Prospector::unrefuted(float tail, float bar) {
  axpy<float>(tail, tails_, pulls_);
  Pool pool = positions_above(pulls_, bar);
  if (tail > 0 && std::ssize(pool) > atoms_.rows() / 16) return std::nullopt;
  return pool;
}

std::optional<float> Prospector::strongest_pull(const RowCode& code, float tail) {
  float largest = 0;
  const auto raise = [&](const Pool& pool) {
    for (const auto& [pull, atom] : measure(code, pool, largest)) largest = std::max(largest, pull);
  };
  raise(about_best(pulls_, 4, 0));
  const std::optional<Pool> rivals = unrefuted(tail, largest);
  if (!rivals) return std::nullopt;
  raise(*rivals);
  return largest;
}

// Violators join a few at a time, as each cures others. The pool is in the cache by now, so
// measuring it again costs less than their products would.
bool Prospector::draw_from(Pool pool, Pulls violators, RowCode& code) {
  const auto products = [&](auto a, auto b, Out<double> out) {
    multiply({atoms_, a}, {atoms_, b}, out);
  };
  while (!violators.empty()) {
    Pool joining(std::min(std::ssize(violators), grown(usual_joining, code)));
    for (std::size_t k = 0; k < joining.size(); ++k) joining[k] = violators[k].second;
    if (!code.improve(joining, products)) return false;
    if (std::ssize(violators) < fewest_violators) break;
    for (const std::int32_t atom : joining) {
      *std::ranges::find(pool, atom) = pool.back();
      pool.pop_back();
    }
    form_residual(code, residual_);
    rounded_residual_.set(0, residual_.row(0).first(atoms_.cols()));
    violators = measure(code, pool, code.limit());
  }
  return true;
}

}  // namespace ulmus

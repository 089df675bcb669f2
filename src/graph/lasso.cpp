#include "graph/lasso.hpp"

#include "core/arrays.hpp"
#include "linalg/kernels.hpp"
#include "linalg/small_systems.hpp"

namespace ulmus {
namespace {

// An atom whose squared distance from the active ones' span is below this lies in it.
constexpr double dependent_below = 1e-12;
// Violations below this share of the penalty are left alone.
constexpr double breach_tolerance = 1e-4;
// Updating c costs more than a step, so each update is used for several.
constexpr Index steps_per_update = 6;

// The active atoms, with the Cholesky factor of their Gram matrix.
class ActiveSet {
 public:
  ActiveSet(const LassoProblem& problem, std::span<double> coefficients)
      : problem_(problem), coefficients_(coefficients) {}

  const std::vector<Index>& atoms() const { return atoms_; }

  // Takes in the nonzero coefficients; false if they are not independent.
  bool resume() {
    for (Index atom = 0; atom < std::ssize(coefficients_); ++atom) {
      if (coefficients_[atom] == 0) continue;
      const double distance = project(atom);
      if (distance <= dependent_below) return false;
      append(atom, std::copysign(1, coefficients_[atom]), distance);
    }
    return true;
  }

  double residual_correlation(Index atom) const {
    double value = problem_.correlation[atom];
    for (const Index other : atoms_) value -= problem_.gram(atom, other) * coefficients_[other];
    return value;
  }

  // Raises the atom's coefficient until |c| has fallen by `excess`.
  void enter(Index atom, double sign, double excess) {
    while (true) {
      const double distance = project(atom);
      trade_ = projection_;
      solve_lower_transposed(lower_, trade_);
      double step = distance > dependent_below ? excess / distance : infinity;
      Index leaving = -1;
      for (Index k = 0; k < std::ssize(atoms_); ++k) {
        const double rate = sign * trade_[k] * signs_[k];
        const double room = std::max(coefficients_[atoms_[k]] * signs_[k], 0.0);
        if (room < step * rate) {
          step = room / rate;
          leaving = k;
        }
      }
      if (std::isinf(step)) return;  // Only rounding made the atom look like a violator.
      coefficients_[atom] += sign * step;
      for (Index k = 0; k < std::ssize(atoms_); ++k) {
        coefficients_[atoms_[k]] -= sign * step * trade_[k];
      }
      if (leaving < 0) {
        append(atom, sign, distance);
        return;
      }
      excess -= step * std::max(distance, 0.0);
      remove(leaving);
    }
  }

 private:
  // Leaves L^-1 G[active, atom] in projection_, and returns the squared distance from the span.
  double project(Index atom) {
    projection_.resize(atoms_.size());
    for (std::size_t k = 0; k < atoms_.size(); ++k) projection_[k] = problem_.gram(atom, atoms_[k]);
    solve_lower(lower_, projection_);
    return problem_.gram(atom, atom) - squared_norm<double>(projection_);
  }

  void append(Index atom, double sign, double distance) {
    const Index size = std::ssize(atoms_);
    if (size == lower_.rows()) {
      const Index capacity = std::min(std::max<Index>(2 * size, 72), problem_.gram.rows());
      Matrix<double> larger(capacity, capacity);
      copy_into(lower_.view(), larger.view());
      lower_ = std::move(larger);
    }
    std::ranges::copy(projection_, lower_.row(size).begin());
    lower_(size, size) = std::sqrt(distance);
    atoms_.push_back(atom);
    signs_.push_back(sign);
  }

  // Without its row the factor has one diagonal too many; Givens rotations clear that.
  void remove(Index position) {
    coefficients_[atoms_[position]] = 0;
    atoms_.erase(atoms_.begin() + position);
    signs_.erase(signs_.begin() + position);
    const Index size = std::ssize(atoms_);
    for (Index i = position; i < size; ++i) std::copy_n(&lower_(i + 1, 0), i + 2, &lower_(i, 0));
    for (Index j = position; j < size; ++j) {
      const double length = std::sqrt(square(lower_(j, j)) + square(lower_(j, j + 1)));
      const double cosine = lower_(j, j) / length;
      const double sine = lower_(j, j + 1) / length;
      for (Index i = j; i < size; ++i) {
        const double left = lower_(i, j);
        lower_(i, j) = cosine * left + sine * lower_(i, j + 1);
        lower_(i, j + 1) = cosine * lower_(i, j + 1) - sine * left;
      }
    }
  }

  const LassoProblem& problem_;
  std::span<double> coefficients_;
  std::vector<Index> atoms_;
  std::vector<double> signs_;
  Matrix<double> lower_;
  std::vector<double> projection_;
  std::vector<double> trade_;  // How much of each active atom the entering one stands in for.
};

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): a start from zero always resumes, so it recurs at most once.
bool solve_lasso(const LassoProblem& problem, std::span<double> coefficients) {
  ActiveSet active(problem, coefficients);
  if (!active.resume()) {
    std::ranges::fill(coefficients, 0);
    return solve_lasso(problem, coefficients);
  }
  const Index n_atoms = std::ssize(coefficients);
  const double slack = breach_tolerance * problem.penalty;
  const auto excess = [&](Index atom, double c) {
    return (atom < problem.n_positive ? c : std::abs(c)) - problem.penalty;
  };
  std::vector<double> c(n_atoms);
  std::vector<std::pair<double, Index>> violators;
  for (Index update = 0; update < 20 * n_atoms + 20; ++update) {
    std::ranges::copy(problem.correlation, c.begin());
    for (const Index atom : active.atoms()) {
      axpy<double>(-coefficients[atom], problem.gram.row(atom), c);
    }
    for (const Index atom : active.atoms()) c[atom] = 0;
    violators.clear();
    for (Index atom = 0; atom < n_atoms; ++atom) {
      if (excess(atom, c[atom]) > slack) violators.emplace_back(-std::abs(c[atom]), atom);
    }
    if (violators.empty()) return true;
    const auto worst_end = violators.begin() + std::min(steps_per_update, std::ssize(violators));
    std::ranges::partial_sort(violators, worst_end);
    for (auto violator = violators.begin(); violator != worst_end; ++violator) {
      const Index atom = violator->second;
      const double current = active.residual_correlation(atom);
      if (excess(atom, current) > slack) {
        active.enter(atom, std::copysign(1, current), excess(atom, current));
      }
    }
  }
  return false;
}

}  // namespace ulmus

#include "graph/coding/basis_pursuit.hpp"

#include "core/arrays.hpp"
#include "core/messages.hpp"
#include "core/row_source.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {
namespace {

using Vector = std::vector<double>;

constexpr double wanted_gap = 1e-9;
constexpr double accepted_gap = 1e-7;
constexpr int max_steps = 80;

// B'w for B = [A' I]: the correlation of every atom with w.
Vector correlations(In<double> atoms, const Vector& w) {
  Vector result(atoms.rows());
  gemv(atoms, Op::plain, w, result);
  result.insert(result.end(), w.begin(), w.end());
  return result;
}

// x - B c.
Vector residual(In<double> atoms, std::span<const double> target, std::span<const double> c) {
  Vector result(target.begin(), target.end());
  gemv(atoms, Op::transpose, c.first(atoms.rows()), result, -1, 1);
  axpy<double>(-1, c.subspan(atoms.rows()), result);
  return result;
}

// Solves  B dc = r  and  dc = D B'dw - g  for dc and dw, with D diagonal and positive. Eliminating
// dc leaves a d x d system; eliminating dw and the identity's part of dc leaves an n x n one.
class NewtonSystem {
 public:
  NewtonSystem(In<double> atoms, Vector scaling)
      : atoms_(atoms), scaling_(std::move(scaling)), factor_(factored()) {}

  double scaling(Index atom) const { return scaling_[atom]; }

  // Returns dw, and replaces g by dc.
  Vector solve(Vector r, Vector& g) const {
    const Index n = atoms_.rows();
    const std::span<double> g_rows = std::span(g).first(n);
    const std::span<double> g_identity = std::span(g).subspan(n);
    if (by_features()) {
      gemv(atoms_, Op::transpose, g_rows, r, 1, 1);
      axpy<double>(1, g_identity, r);
      factor_.solve(r);
      const Vector image = correlations(atoms_, r);
      for (std::size_t k = 0; k < g.size(); ++k) g[k] = scaling_[k] * image[k] - g[k];
      return r;
    }
    Vector dw(r.size());
    const auto dual_step = [&] {
      for (Index j = 0; j < std::ssize(r); ++j) dw[j] = (r[j] + g_identity[j]) / scaling_[n + j];
    };
    dual_step();
    for (Index i = 0; i < n; ++i) g_rows[i] /= scaling_[i];
    gemv(atoms_, Op::plain, dw, g_rows, 1, -1);
    factor_.solve(g_rows);
    gemv(atoms_, Op::transpose, g_rows, r, -1, 1);
    dual_step();
    std::ranges::copy(r, g_identity.begin());
    return dw;
  }

 private:
  bool by_features() const { return atoms_.cols() <= atoms_.rows(); }

  // A'D_a A + D_e, or A D_e^-1 A' + D_a^-1.
  Cholesky factored() const {
    const Index n = atoms_.rows();
    const Index side = std::min(n, atoms_.cols());
    Vector roots = scaling_;
    for (double& root : roots) root = by_features() ? std::sqrt(root) : 1 / std::sqrt(root);
    Matrix<double> scaled(n, atoms_.cols());
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < atoms_.cols(); ++j) {
        scaled(i, j) = atoms_(i, j) * roots[by_features() ? i : n + j];
      }
    }
    Matrix<double> matrix(side, side);
    syrk<double>(scaled, by_features() ? Op::transpose : Op::plain, matrix);
    for (Index k = 0; k < side; ++k) matrix(k, k) += square(roots[by_features() ? n + k : k]);
    // Near a degenerate optimum the matrix is singular to rounding.
    for (double lift = 1e-15; lift < 1; lift *= 100) {
      if (auto factor = Cholesky::factor(matrix)) return *std::move(factor);
      for (Index k = 0; k < side; ++k) matrix(k, k) *= 1 + lift;
    }
    fail("the exact l1 graph met values that are not finite");
  }

  In<double> atoms_;
  Vector scaling_;
  Cholesky factor_;
};

// The programme in standard form: minimise 1'u subject to B S u = x and u >= 0, where S joins the
// two parts of each coefficient. Its dual maximises x'w subject to S'B'w + s = 1 and s >= 0.
class InteriorPoint {
 public:
  InteriorPoint(In<double> atoms, std::span<const double> target, bool positive)
      : atoms_(atoms), target_(target), w_(atoms.cols()) {
    for (Index atom = 0; atom < n_atoms(); ++atom) {
      parts_.push_back({atom, 1});
      if (!positive || atom >= atoms.rows()) parts_.push_back({atom, -1});
    }
    u_.assign(parts_.size(), 1 / std::sqrt(n_atoms()));
    s_.assign(parts_.size(), 1);
  }

  Vector row_coefficients() const {
    Vector c = joined(u_);
    c.resize(atoms_.rows());
    return c;
  }

  // The objective at `a`, with e taking up whatever is left of x.
  double objective(const Vector& a) const {
    Vector c = a;
    c.resize(n_atoms());
    double total = 0;
    for (const double value : a) total += std::abs(value);
    for (const double value : residual(atoms_, target_, c)) total += std::abs(value);
    return total;
  }

  // A lower bound on the optimum: w, scaled to be feasible, in the dual objective.
  double dual_bound() const {
    const Vector image = correlations(atoms_, w_);
    double largest = 1;
    for (const Part& part : parts_) largest = std::max(largest, part.sign * image[part.atom]);
    return dot<double>(target_, w_) / largest;
  }

  double complementarity() const { return dot<double>(u_, s_); }
  const Vector& dual() const { return w_; }

  void step() {
    Vector scaling(n_atoms());
    for (std::size_t k = 0; k < parts_.size(); ++k) scaling[parts_[k].atom] += u_[k] / s_[k];
    const NewtonSystem system(atoms_, std::move(scaling));
    Vector aim(parts_.size());
    const Direction predictor = direction(system, aim);
    const double primal = longest_step(u_, predictor.u);
    const double dual = longest_step(s_, predictor.s);
    double predicted = 0;
    for (std::size_t k = 0; k < aim.size(); ++k) {
      predicted += (u_[k] + primal * predictor.u[k]) * (s_[k] + dual * predictor.s[k]);
    }
    const double center = std::pow(predicted / complementarity(), 3) * complementarity() /
                          static_cast<double>(aim.size());
    for (std::size_t k = 0; k < aim.size(); ++k) aim[k] = center - predictor.u[k] * predictor.s[k];
    const Direction corrector = direction(system, aim);
    const double dual_length = 0.9995 * longest_step(s_, corrector.s);
    axpy<double>(0.9995 * longest_step(u_, corrector.u), corrector.u, u_);
    axpy<double>(dual_length, corrector.s, s_);
    axpy<double>(dual_length, corrector.w, w_);
  }

 private:
  struct Part {
    Index atom;
    double sign;
  };
  struct Direction {
    Vector u;
    Vector s;
    Vector w;
  };

  Index n_atoms() const { return atoms_.rows() + atoms_.cols(); }

  // S v.
  Vector joined(const Vector& v) const {
    Vector c(n_atoms());
    for (std::size_t k = 0; k < parts_.size(); ++k) c[parts_[k].atom] += parts_[k].sign * v[k];
    return c;
  }

  static double longest_step(const Vector& values, const Vector& change) {
    double length = 1;
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (change[k] < 0) length = std::min(length, -values[k] / change[k]);
    }
    return length;
  }

  // Newton's step towards feasibility and u s = aim. The slacks follow dc, not B'dw, whose rounding
  // would swamp the small ones; the next step makes up the drift between them.
  Direction direction(const NewtonSystem& system, const Vector& aim) const {
    Direction d{Vector(aim.size()), Vector(aim.size()), {}};
    for (std::size_t k = 0; k < aim.size(); ++k) d.u[k] = u_[k] - aim[k] / s_[k];
    const Vector g = joined(d.u);
    const Vector image = correlations(atoms_, w_);
    Vector dc = g;
    for (std::size_t k = 0; k < aim.size(); ++k) {
      const auto [atom, sign] = parts_[k];
      if (sign > 0) dc[atom] -= system.scaling(atom) * (image[atom] + s_[k] - 1);
    }
    d.w = system.solve(residual(atoms_, target_, joined(u_)), dc);
    for (std::size_t k = 0; k < aim.size(); ++k) {
      const auto [atom, sign] = parts_[k];
      d.s[k] = -sign * (dc[atom] + g[atom]) / system.scaling(atom);
      d.u[k] = -d.u[k] - u_[k] / s_[k] * d.s[k];
    }
    return d;
  }

  In<double> atoms_;
  std::span<const double> target_;
  std::vector<Part> parts_;
  Vector u_;
  Vector s_;
  Vector w_;
};

struct Optimum {
  Vector coefficients;
  Vector dual;
  bool converged = false;
};

Optimum solve_programme(In<double> atoms, std::span<const double> target, bool positive) {
  InteriorPoint point(atoms, target, positive);
  Optimum best{Vector(atoms.rows()), point.dual()};
  double upper = point.objective(best.coefficients);
  double lower = 0;
  for (int step = 0; step < max_steps && upper - lower > wanted_gap * upper &&
                     point.complementarity() > 1e-3 * wanted_gap;
       ++step) {
    point.step();
    if (const double bound = point.dual_bound(); bound > lower) {
      lower = bound;
      best.dual = point.dual();
    }
    const Vector candidate = point.row_coefficients();
    if (const double value = point.objective(candidate); value < upper) {
      upper = value;
      best.coefficients = candidate;
    }
  }
  // An interior point has no exact zeros. Those of the optimum are about as small as the gap.
  for (double& value : best.coefficients) {
    if (std::abs(value) < 1e-8) value = 0;
  }
  best.converged = upper - lower <= accepted_gap * upper;
  return best;
}

// Moves to `working` at most `max_admitted` of the `waiting` atoms: those whose correlation with w
// is furthest above `bar`. False if none is above it.
bool admit(In<double> atoms, std::span<const double> w, bool positive, double bar,
           Index max_admitted, std::vector<Index>& waiting, std::vector<Index>& working) {
  Vector score(atoms.rows());
  gemv(atoms, Op::plain, w, score);
  for (double& value : score) value = positive ? value : std::abs(value);
  std::ranges::stable_sort(waiting, std::greater(), [&](Index atom) { return score[atom]; });
  if (waiting.empty() || score[waiting[0]] <= bar) return false;
  const auto end = waiting.begin() + std::min(max_admitted, std::ssize(waiting));
  working.insert(working.end(), waiting.begin(), end);
  waiting.erase(waiting.begin(), end);
  return true;
}

}  // namespace

bool basis_pursuit(In<double> atoms, std::span<const double> target, bool positive,
                   Vector& coefficients) {
  constexpr Index batch = 96;
  std::vector<Index> waiting = all_indices(atoms.rows());
  std::vector<Index> working;
  admit(atoms, target, positive, -infinity, atoms.cols() > 2 * batch ? batch : atoms.rows(),
        waiting, working);
  Optimum optimum;
  do {
    const MatrixRows<double> all(atoms);
    optimum = solve_programme(materialize<double>(SelectedRows(all, working)), target, positive);
  } while (admit(atoms, optimum.dual, positive, 1, std::max(batch, std::ssize(working) / 3),
                 waiting, working));
  coefficients.assign(atoms.rows(), 0);
  for (std::size_t k = 0; k < working.size(); ++k) {
    coefficients[working[k]] = optimum.coefficients[k];
  }
  return optimum.converged;
}

}  // namespace ulmus

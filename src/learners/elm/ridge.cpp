#include "learners/elm/ridge.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"

namespace ulmus {

// The products of one form of the problem.
class RidgeSolver::Form {
 public:
  virtual ~Form() = default;
  // The lower triangle of the matrix that the ridge is added to.
  virtual const Matrix<double>& gram() const = 0;
  virtual double rounding_error() const = 0;
  // Fills in `output` and `held_out`.
  virtual void solve(const Cholesky& factor, RidgeFit& fit) const = 0;
};

namespace {

void scale_rows_by_root(MatrixView<double> matrix, std::span<const double> weights, Index first) {
  for (Index i = 0; i < matrix.rows() && !weights.empty(); ++i)
    scale_by(std::sqrt(weights[first + i]), matrix.row(i));
}

class Primal final : public RidgeSolver::Form {
 public:
  Primal(const Context& context, const RidgeProblem& problem,
         const std::vector<Index>& validation_rows, bool float64)
      : sums_(accumulate(context, problem, float64)),
        shares_leverage_(problem.layer.size() >= 512 &&
                         std::max(problem.inputs.rows(), problem.whole_rows) >=
                             10 * problem.layer.size()),
        validation_targets_(materialize<double>(SelectedRows(problem.targets, validation_rows))) {
    const SelectedRows inputs(problem.inputs, validation_rows);
    validation_hidden_ =
        float64 ? Neurons<double>(problem.layer).apply_all(inputs)
                : converted<double>(Neurons<float>(problem.layer).apply_all(inputs).view());
    validation_weights_ = weights_of(problem.weights, validation_rows);
  }

  const Matrix<double>& gram() const override { return sums_.gram; }
  double rounding_error() const override { return sums_.rounding_error; }

  void solve(const Cholesky& factor, RidgeFit& fit) const override {
    fit.output = sums_.cross;
    factor.solve(fit.output);
    fit.held_out = product<double>(validation_hidden_, Op::plain, fit.output, Op::plain);
    hold_out(validation_targets_, leverages(factor), fit.held_out);
  }

 private:
  std::vector<double> leverages(const Cholesky& factor) const {
    const Index n = validation_hidden_.rows();
    const std::vector<Index> some =
        Random(0, Stream::samples).sample(n, shares_leverage_ ? leverage_rows : n);
    std::vector<double> leverage = factor.inverse_forms(take(validation_hidden_, some));
    for (std::size_t k = 0; k < some.size(); ++k) leverage[k] *= validation_weights_[some[k]];
    if (shares_leverage_) leverage.assign(n, sum(leverage) / static_cast<double>(some.size()));
    return leverage;
  }

  NormalEquations sums_;
  bool shares_leverage_;
  Matrix<double> validation_targets_;
  Matrix<double> validation_hidden_;
  std::vector<double> validation_weights_;
};

// A Gaussian layer's output at its own centres. At the rows that those were rounded from, it would
// not be quite symmetric.
Matrix<double> kernel_matrix(const HiddenLayer& layer) {
  Matrix<double> centers = transposed<double>(layer.weights.view());
  scale_by(0.5 / layer.gamma, centers.flat());
  return Neurons<double>(layer).apply_all(MatrixRows<double>(centers));
}

// Also the kernel form, which has no `hidden_`.
class Dual final : public RidgeSolver::Form {
 public:
  Dual(const RidgeProblem& problem, const std::vector<Index>& validation_rows, RidgeForm form)
      : validation_rows_(validation_rows),
        weights_(problem.weights),
        targets_(materialize<double>(problem.targets)) {
    scale_rows_by_root(targets_, weights_, 0);
    if (form == RidgeForm::kernel) {
      kernel_ = kernel_matrix(problem.layer);
      if (weights_.empty()) return;
      scale_rows_by_root(kernel_, weights_, 0);
      kernel_ = transposed<double>(kernel_.view());
      scale_rows_by_root(kernel_, weights_, 0);
      return;
    }
    hidden_ = Neurons<double>(problem.layer).apply_all(problem.inputs);
    scale_rows_by_root(hidden_, weights_, 0);
    kernel_ = Matrix<double>(hidden_.rows(), hidden_.rows());
    syrk<double>(hidden_, Op::plain, kernel_);
  }

  const Matrix<double>& gram() const override { return kernel_; }
  double rounding_error() const override {
    return 2 * std::numeric_limits<double>::epsilon() * trace(kernel_) / std::sqrt(kernel_.rows());
  }

  void solve(const Cholesky& factor, RidgeFit& fit) const override {
    Matrix<double> multipliers = targets_;
    factor.solve(multipliers);
    if (hidden_.empty()) {
      fit.output = multipliers;
      scale_rows_by_root(fit.output, weights_, 0);
    } else {
      fit.output = product<double>(hidden_, Op::transpose, multipliers, Op::plain);
    }
    fit.held_out = take(targets_, validation_rows_);
    if (validation_rows_.empty()) return;
    const std::vector<double> diagonal = factor.inverse_diagonal();
    for (Index i = 0; i < fit.held_out.rows(); ++i) {
      const Index row = validation_rows_[i];
      axpy<double>(-1 / diagonal[row], multipliers.row(row), fit.held_out.row(i));
      for (double& value : fit.held_out.row(i)) value /= std::sqrt(weight_of(weights_, row));
    }
  }

 private:
  const std::vector<Index>& validation_rows_;
  std::span<const double> weights_;
  Matrix<double> hidden_;
  Matrix<double> targets_;
  Matrix<double> kernel_;
};

Matrix<double> minimum_norm_output(const Context& context, const RidgeProblem& problem) {
  const Index n = problem.inputs.rows();
  const Index h = problem.layer.size();
  const Index m = problem.targets.cols();
  require_memory(context, 4 * bytes_of<double>(std::min(n, h + m), h + m),
                 "the minimum-norm solution", lowering({"C", "n_hidden"}));
  const Neurons<double> neurons(problem.layer);
  LeastSquares least_squares(n, h, m);
  Progress progress(context, "Pseudoinverse", n);
  serial_chunks(n, 1024, [&](Index first, Index count) {
    Matrix<double> tile(count, h + m);
    neurons.apply(problem.inputs, first, tile.view().col_range(0, h));
    read_rows(problem.targets, first, tile.view().col_range(h, m));
    scale_rows_by_root(tile, problem.weights, first);
    least_squares.add(tile);
    progress.advance(count);
  });
  return least_squares.solve();
}

}  // namespace

RidgeSolver::RidgeSolver(const Context& context, const RidgeProblem& problem, bool float64,
                         std::vector<Index> validation_rows, RidgeForm form)
    : context_(context),
      problem_(problem),
      validation_rows_(std::move(validation_rows)),
      float64_(float64 || cancels_in_float(problem.layer)) {
  const bool few_rows = !problem.whole_sums && problem.inputs.rows() < problem.layer.size();
  if (form == RidgeForm::automatic ? few_rows : form != RidgeForm::primal) {
    float64_ = true;
    form_ = std::make_unique<Dual>(problem_, validation_rows_, form);
  } else {
    form_ = std::make_unique<Primal>(context_, problem_, validation_rows_, float64_);
  }
}

RidgeSolver::~RidgeSolver() = default;

double RidgeSolver::first_guess() const {
  const double diagonal = trace(form_->gram()) / static_cast<double>(problem_.layer.size());
  // The diagonal grows with the rows, and the best ridge does not.
  const Index n_rows = std::max(problem_.inputs.rows(), problem_.whole_rows);
  const double growth = std::clamp(ratio(n_rows, 500), 1.0, 100.0);
  return std::pow(10, std::round(std::log10(100 * growth / (diagonal > 0 ? diagonal : 1))));
}

bool RidgeSolver::may_redo_sums(double c) const {
  return !float64_ && 1 / c < form_->rounding_error() / tolerated_error;
}

std::optional<RidgeFit> RidgeSolver::try_solve(double c) const {
  check_cancelled(context_);
  const std::optional<Cholesky> factor = Cholesky::factor(form_->gram(), 1 / c);
  const double min_safe = form_->rounding_error() / tolerated_error;
  if (!factor || (1 / c < min_safe && factor->smallest_eigenvalue() < min_safe)) {
    return std::nullopt;
  }
  RidgeFit fit{.c = c, .float64 = float64_};
  form_->solve(*factor, fit);
  return fit;
}

RidgeFit RidgeSolver::solve(double c) {
  std::optional<RidgeFit> fit = std::isinf(c) && !float64_ ? std::nullopt : try_solve(c);
  if (!fit && !float64_) {
    float64_ = true;
    form_.reset();
    form_ = std::make_unique<Primal>(context_, problem_, validation_rows_, true);
    fit = try_solve(c);
  }
  if (fit && !std::isinf(c)) return *std::move(fit);
  // The smallest ridge that is safe stands in for none in the held-out outputs.
  if (!fit) fit = try_solve(1 / (100 * form_->rounding_error() + 1e-300));
  if (!fit) {
    fail(phrase("the hidden layer's output is not finite"),
         {phrase("choose another {}", option("scale"))});
  }
  fit->c = c;
  fit->output = problem_.whole_sums ? Matrix<double>() : minimum_norm_output(context_, problem_);
  fit->minimum_norm = true;
  return *std::move(fit);
}

void hold_out(In<double> targets, std::span<const double> leverages, Out<double> outputs) {
  for (Index i = 0; i < outputs.rows(); ++i) {
    const double slack = std::max(1 - leverages[i], 1e-12);
    for (Index j = 0; j < outputs.cols(); ++j) {
      outputs(i, j) = targets(i, j) - (targets(i, j) - outputs(i, j)) / slack;
    }
  }
}

bool is_small_fit(Index n_rows, Index n_inputs, Index n_hidden) {
  return static_cast<double>(n_rows) * static_cast<double>(n_hidden * (2 * n_inputs + n_hidden)) <
         2e9;
}

void require_ridge_memory(const Context& context, Index n_rows, Index n_inputs, Index n_hidden,
                          Index n_outputs) {
  const Index side = std::min(n_rows, n_hidden);
  const double bytes = 3 * bytes_of<double>(side, side) +
                       2 * bytes_of<double>(std::min<Index>(n_rows, 2048), n_hidden) +
                       bytes_of<double>(side, n_rows < n_hidden ? n_hidden : 0) +
                       3 * bytes_of<float>(n_inputs, n_hidden) +
                       4 * bytes_of<double>(n_outputs, n_hidden);
  require_memory(context, bytes, fmt::format("{} neurons", n_hidden), lowering({"n_hidden"}));
}

}  // namespace ulmus

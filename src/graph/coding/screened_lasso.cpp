#include "core/arrays.hpp"
#include "graph/coding/global_lasso.hpp"
#include "graph/coding/screened_row.hpp"
#include "graph/coding/sketch.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

struct ScreenedAtoms {
  Sketch sketch;
  QuantizedVectors panels;
  QuantizedRows rows;
};

struct QueuedRow {
  RowCode code;
  // The residual at the last sweep, and its correlations. Both are empty before the first.
  std::vector<float> swept_residual{};
  std::vector<float> swept_correlations{};
};

// One thread's rows, which queue for an estimate or a sweep until they fill a panel.
class Screening {
 public:
  Screening(const ScreenedAtoms& atoms, const L1Options& options, CodeCollector& collector)
      : atoms_(atoms),
        n_positive_(options.positive ? atoms.rows.rows() : 0),
        collector_(collector),
        search_(atoms.rows, atoms.sketch.tails(), options.alpha),
        residuals_(panel_width, atoms.rows.padded_cols()),
        correlations_(panel_width, atoms.rows.rows()) {}

  void run(Index first, Index end) {
    while (first < end || !to_estimate_.empty() || !to_sweep_.empty()) {
      while (first < end && std::ssize(to_estimate_) < panel_width) {
        to_estimate_.push_back({{first++, n_positive_}});
      }
      if (std::ssize(to_sweep_) >= panel_width || to_estimate_.empty()) {
        sweep(take_batch(to_sweep_));
      } else {
        estimate(take_batch(to_estimate_));
      }
      collector_.check_cancelled();
    }
  }

 private:
  static std::vector<QueuedRow> take_batch(std::vector<QueuedRow>& queue) {
    const auto start = queue.end() - std::min(panel_width, std::ssize(queue));
    std::vector<QueuedRow> batch(std::move_iterator{start}, std::move_iterator{queue.end()});
    queue.erase(start, queue.end());
    return batch;
  }

  MatrixView<float> form_residuals(const std::vector<QueuedRow>& batch) {
    for (Index i = 0; i < std::ssize(batch); ++i) {
      search_.form_residual(batch[i].code, residuals_.view().row_range(i, 1));
    }
    return residuals_.view().row_range(0, std::ssize(batch)).col_range(0, atoms_.rows.cols());
  }

  void sweep(std::vector<QueuedRow> batch) {
    const MatrixView<float> residuals = form_residuals(batch);
    multiply(QuantizedVectors::of_rows(residuals), 0, atoms_.panels, 0,
             correlations_.view().row_range(0, residuals.rows()));
    for (Index i = 0; i < residuals.rows(); ++i) {
      batch[i].swept_residual.assign(residuals.row(i).begin(), residuals.row(i).end());
      batch[i].swept_correlations.assign(correlations_.row(i).begin(), correlations_.row(i).end());
      advance(std::move(batch[i]), {residuals.row(i), correlations_.row(i), 0, true});
    }
  }

  void estimate(std::vector<QueuedRow> batch) {
    const MatrixView<float> residuals = form_residuals(batch);
    Matrix<float> changes = converted<float>(residuals);
    for (Index i = 0; i < residuals.rows(); ++i) {
      axpy<float>(-1, batch[i].swept_residual, changes.row(i));
    }
    const std::vector<float> tails =
        atoms_.sketch.estimate(changes, correlations_.view().row_range(0, residuals.rows()));
    for (Index i = 0; i < residuals.rows(); ++i) {
      axpy<float>(1, batch[i].swept_correlations, correlations_.row(i));
      const bool swept = !batch[i].swept_residual.empty();
      advance(std::move(batch[i]), {residuals.row(i), correlations_.row(i), tails[i], swept});
    }
  }

  void advance(QueuedRow row, const Correlations& correlations) {
    const Next next = search_.advance(row.code, correlations);
    if (next == Next::estimate || next == Next::sweep) {
      (next == Next::sweep ? to_sweep_ : to_estimate_).push_back(std::move(row));
    } else if (next == Next::optimal) {
      collector_.record(row.code, true);
    }
  }

  const ScreenedAtoms& atoms_;
  Index n_positive_;
  CodeCollector& collector_;
  WorkingSetSearch search_;
  Matrix<float> residuals_;
  Matrix<float> correlations_;
  std::vector<QueuedRow> to_estimate_;
  std::vector<QueuedRow> to_sweep_;
};

std::optional<ScreenedAtoms> screened_atoms(const Context& context, const Atoms& atoms,
                                            double alpha) {
  // Unless a correlation of a half gives a coarse enough penalty, most rows would be left.
  if (atoms.is_sparse() || atoms.cols() < min_quantized_length ||
      alpha / 2 * code_tolerance < QuantizedRows::product_error ||
      bytes_of<float>(atoms.rows(), 3 * atoms.cols() + 8 * panel_width * thread_count()) >
          memory_budget(context) / 2) {
    return std::nullopt;
  }
  const Matrix<float> stored = materialize<float>(atoms);
  std::optional<Sketch> sketch = Sketch::of(stored);
  if (!sketch) return std::nullopt;
  return ScreenedAtoms{*std::move(sketch), QuantizedVectors::of_rows(stored),
                       QuantizedRows(stored)};
}

}  // namespace

void code_by_screening(const Context& context, const Atoms& atoms, const L1Options& options,
                       CodeCollector& collector) {
  const std::optional<ScreenedAtoms> screened = screened_atoms(context, atoms, options.alpha);
  if (!screened) return;
  // A chunk ends with half-empty panels, so chunks are long.
  const Index chunk = std::min<Index>(1024, divided_up(atoms.rows(), 4 * thread_count()));
  parallel_chunks(atoms.rows(), chunk, [&](Index first, Index count) {
    Screening(*screened, options, collector).run(first, first + count);
  });
}

}  // namespace ulmus

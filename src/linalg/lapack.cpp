#include "linalg/lapack.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "linalg/fortran.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {
namespace {

using fortran::leading;
using fortran::size;

void check(int status, std::string_view routine) {
  if (status != 0) fail("LAPACK's {} failed with status {}", routine, status);
}

// LAPACK's threads spin while they wait for each other. Beside other programs that costs several
// time slices, so it gets them only for long work on a matrix with these sides.
Index lapack_threads(Index rows, Index cols) {
  return bytes_of<char>(rows, cols) * static_cast<double>(std::min(rows, cols)) < 1e9
             ? 1
             : thread_count();
}

// Replaces the lower triangle by its Cholesky factor, a block of columns at a time. False if the
// matrix is not positive definite.
template <class T>
bool factor_in_blocks(Out<T> a) {
  const Index block = std::clamp<Index>(a.rows() / 128 * 16, 96, 256);
  for (Index first = 0; first < a.rows(); first += block) {
    const Index end = std::min(first + block, a.rows());
    const Out<T> columns = a.col_range(first, end - first);
    const Out<T> corner = columns.row_range(first, end - first);
    int status = 0;
    {
      const ThreadScope serial(1);
      fortran::for_type<T>(fortran::spotrf_, fortran::dpotrf_)(
          "U", size(corner.rows()), corner.data(), leading(corner), status, 1);
    }
    if (status != 0 || !std::isfinite(a(end - 1, end - 1))) return false;
    if (end == a.rows()) break;
    const Out<T> below = columns.row_range(end, a.rows() - end);
    solve_lower_rows<T>(corner, Op::plain, below);
    syrk<T>(below, Op::plain, a.row_range(end, below.rows()).col_range(end, below.rows()), 1, -1);
  }
  return true;
}

// Calls call(work, length, status) twice: to ask how much workspace it wants, then with that.
template <class Call>
void with_workspace(std::string_view routine, Call&& call) {
  double wanted = 0;
  int status = 0;
  call(&wanted, -1, status);
  check(status, routine);
  std::vector<double> work(static_cast<std::size_t>(wanted) + 1);
  call(work.data(), size(std::ssize(work)), status);
  check(status, routine);
}

// As many of the `count` largest eigenpairs as LAPACK finds, in rising order.
Eigenpairs last_eigenpairs(Matrix<double> symmetric, Index count) {
  const int n = size(symmetric.rows());
  const ThreadScope threads(lapack_threads(n, n));
  std::vector<double> values(n);
  Matrix<double> vectors(count, n);
  std::vector<int> support(2 * values.size());
  std::vector<int> integers(10 * values.size());
  int found = 0;
  with_workspace("dsyevr", [&](double* work, int length, int& status) {
    fortran::dsyevr_("V", "I", "U", n, symmetric.data(), n, 0, 0, n - size(count) + 1, n, 0, found,
                     values.data(), vectors.data(), n, support.data(), work, length,
                     integers.data(), 10 * n, status, 1, 1, 1);
  });
  values.resize(found);
  return {std::move(values), std::move(vectors)};
}

}  // namespace

std::optional<Cholesky> Cholesky::factor(Matrix<double> symmetric, double ridge) {
  const Index n = symmetric.rows();
  for (Index i = 0; i < n; ++i) symmetric(i, i) += ridge;
  if (!factor_in_blocks<double>(symmetric)) return std::nullopt;
  return Cholesky(std::move(symmetric));
}

void Cholesky::solve(Out<double> b) const {
  for (const Op op : {Op::plain, Op::transpose}) solve_lower(lower_, op, b);
}

void Cholesky::solve(std::span<double> b) const {
  for (const char* op : {"T", "N"}) {
    fortran::dtrsv_("U", op, "N", size(lower_.rows()), lower_.data(), leading(lower_.view()),
                    b.data(), 1, 1, 1, 1);
  }
}

std::vector<double> Cholesky::inverse_forms(Matrix<double> rows) const {
  solve_lower_rows<double>(lower_, Op::plain, rows);
  std::vector<double> forms(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) forms[i] = squared_norm<double>(rows.row(i));
  return forms;
}

Eigenpairs Cholesky::largest_eigenpairs(Matrix<double> b, Index count) const {
  mirror_lower<double>(b);
  solve_lower(lower_, Op::plain, b);
  solve_lower_rows<double>(lower_, Op::plain, b);
  Eigenpairs pairs = ulmus::largest_eigenpairs(std::move(b), count);
  solve_lower_rows<double>(lower_, Op::transpose, pairs.vectors);
  return pairs;
}

std::vector<double> Cholesky::inverse_diagonal() const {
  Matrix<double> inverse = lower_;
  const Index n = inverse.rows();
  const ThreadScope threads(lapack_threads(n, n));
  int status = 0;
  fortran::dtrtri_("U", "N", size(n), inverse.data(), leading(inverse.view()), status, 1, 1);
  check(status, "dtrtri");
  std::vector<double> diagonal(n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) diagonal[j] += square(inverse(i, j));
  }
  return diagonal;
}

Matrix<double> Cholesky::inverse() const {
  Matrix<double> result = lower_;
  const ThreadScope threads(lapack_threads(result.rows(), result.cols()));
  int status = 0;
  fortran::dpotri_("U", size(result.rows()), result.data(), leading(result.view()), status, 1);
  check(status, "dpotri");
  mirror_lower<double>(result);
  return result;
}

double Cholesky::log_determinant() const {
  double total = 0;
  for (Index i = 0; i < lower_.rows(); ++i) total += 2 * std::log(lower_(i, i));
  return total;
}

double Cholesky::smallest_eigenvalue() const {
  Random random(0, Stream::samples);
  std::vector<double> vector(lower_.rows());
  for (double& value : vector) value = random.uniform(-1, 1);
  double norm = std::sqrt(squared_norm<double>(vector));
  for (int step = 0; step < 4; ++step) {
    for (double& value : vector) value /= norm;
    solve(vector);
    norm = std::sqrt(squared_norm<double>(vector));
  }
  return 1 / norm;
}

std::optional<FloatCholesky> FloatCholesky::factor(In<double> symmetric, double ridge) {
  const Index n = symmetric.rows();
  double unit = ridge;
  for (Index i = 0; i < n; ++i) unit = std::max(unit, symmetric(i, i));
  const double min_ridge = std::numeric_limits<float>::epsilon() * std::sqrt(n);
  if (10 * ridge / unit < min_ridge) return std::nullopt;
  Matrix<float> lower(n, n);
  parallel_each(n, 64, [&](Index i) {
    for (Index j = 0; j <= i; ++j) lower(i, j) = static_cast<float>(symmetric(i, j) / unit);
    lower(i, i) += static_cast<float>(std::max(ridge / unit, min_ridge));
  });
  if (!factor_in_blocks<float>(lower)) return std::nullopt;
  return FloatCholesky(std::move(lower), unit);
}

// Given few rows, a BLAS has each of its threads read the whole triangle. By blocks, most of the
// work is in products, which divide well.
Matrix<double> FloatCholesky::solve_rows(In<double> rows) const {
  constexpr Index block = 128;
  const Index n = lower_.rows();
  Matrix<double> scaled = converted<double>(rows);
  for (double& value : scaled.flat()) value /= unit_;
  Matrix<float> solution = converted<float>(scaled.view());
  const MatrixView<float> x = solution.view();
  const auto solve_block = [&](Op op, Index first, Index count) {
    solve_lower_rows<float>(lower_.view().row_range(first, count).col_range(first, count), op,
                            x.col_range(first, count));
  };
  const auto beside = [&](Index first, Index count) {
    return lower_.view().row_range(first, count).col_range(0, first);
  };
  serial_chunks(n, block, [&](Index first, Index count) {
    gemm<float>(x.col_range(0, first), Op::plain, beside(first, count), Op::transpose,
                x.col_range(first, count), -1, 1);
    solve_block(Op::plain, first, count);
  });
  for (Index first = (n - 1) / block * block; first >= 0; first -= block) {
    const Index count = std::min(block, n - first);
    solve_block(Op::transpose, first, count);
    gemm<float>(x.col_range(first, count), Op::plain, beside(first, count), Op::plain,
                x.col_range(0, first), -1, 1);
  }
  return converted<double>(x);
}

Eigenpairs largest_eigenpairs(Matrix<double> symmetric, Index count) {
  Eigenpairs pairs = last_eigenpairs(symmetric, count);
  // Among equal eigenvalues, bisection may find too few. LAPACK's remedy is to ask for all.
  if (std::ssize(pairs.values) < count) {
    const Index n = symmetric.rows();
    pairs = last_eigenpairs(std::move(symmetric), n);
  }
  const Index n_found = std::ssize(pairs.values);
  if (n_found < count) fail("LAPACK's dsyevr found {} of {} eigenvalues", n_found, count);
  std::vector<Index> falling = all_indices(count);
  for (Index& k : falling) k = n_found - 1 - k;
  return {take(pairs.values, falling), take(pairs.vectors, falling)};
}

bool Cholesky::orthonormalize(Matrix<double>& rows) {
  Matrix<double> gram(rows.rows(), rows.rows());
  syrk<double>(rows, Op::plain, gram);
  const double least = 1e-12 * trace(gram);
  const std::optional<Cholesky> found = factor(std::move(gram));
  if (!found || !(found->smallest_eigenvalue() > least)) return false;
  solve_lower(found->lower_, Op::plain, rows);
  return true;
}

void orthonormalize_rows(Matrix<double>& matrix) {
  // Twice is as exact as Householder's reflections (Yamamoto and others 2015), and far quicker.
  int n_done = 0;
  while (n_done < 2 && Cholesky::orthonormalize(matrix)) ++n_done;
  if (n_done == 2) return;
  const int length = size(matrix.cols());
  const int count = size(matrix.rows());
  const ThreadScope threads(lapack_threads(count, length));
  std::vector<double> reflectors(count);
  with_workspace("dgeqrf", [&](double* work, int work_length, int& status) {
    fortran::dgeqrf_(length, count, matrix.data(), length, reflectors.data(), work, work_length,
                     status);
  });
  with_workspace("dorgqr", [&](double* work, int work_length, int& status) {
    fortran::dorgqr_(length, count, count, matrix.data(), length, reflectors.data(), work,
                     work_length, status);
  });
}

Matrix<double> minimum_norm_solution(In<double> a, In<double> b, double cutoff) {
  const int m = size(a.rows());
  const int n = size(a.cols());
  const ThreadScope threads(lapack_threads(m, n));
  Matrix<double> a_columns = transposed<double>(a);
  Matrix<double> solutions(b.cols(), std::max(m, n));
  copy_into(transposed<double>(b).view(), solutions.view().col_range(0, m));
  std::vector<double> singular_values(std::min(m, n));
  // LAPACK asks for (3 levels + 11) min(m, n), and the levels are below 32.
  std::vector<int> integers(107 * singular_values.size());
  int rank = 0;
  with_workspace("dgelsd", [&](double* work, int length, int& status) {
    fortran::dgelsd_(m, n, size(b.cols()), a_columns.data(), m, solutions.data(), std::max(m, n),
                     singular_values.data(), cutoff, rank, work, length, integers.data(), status);
  });
  return transposed<double>(solutions.view().col_range(0, n));
}

LeastSquares::LeastSquares(Index n_rows, Index n_unknowns, Index n_targets)
    : n_rows_(n_rows),
      n_unknowns_(n_unknowns),
      columns_(n_unknowns + n_targets, std::min(n_rows, n_unknowns + n_targets)) {}

void LeastSquares::add(In<double> tile) {
  Matrix<double> tile_columns = transposed<double>(tile);
  const int width = size(columns_.rows());
  if (n_rows_ <= width) {
    copy_into(tile_columns.view(), columns_.view().col_range(added_, tile.rows()));
  } else {
    const ThreadScope threads(lapack_threads(tile.rows(), width));
    const int block = std::min(width, 32);
    Matrix<double> reflectors(width, block);
    Matrix<double> work(width, block);
    int status = 0;
    fortran::dtpqrt_(size(tile.rows()), width, 0, block, columns_.data(), width,
                     tile_columns.data(), size(tile.rows()), reflectors.data(), block, work.data(),
                     status);
    check(status, "dtpqrt");
  }
  added_ += tile.rows();
}

Matrix<double> LeastSquares::solve() const {
  const Matrix<double> rows = transposed<double>(columns_.view());
  const double cutoff =
      std::numeric_limits<double>::epsilon() * static_cast<double>(std::max(n_rows_, n_unknowns_));
  return minimum_norm_solution(rows.view().col_range(0, n_unknowns_),
                               rows.view().col_range(n_unknowns_, rows.cols() - n_unknowns_),
                               cutoff);
}

}  // namespace ulmus

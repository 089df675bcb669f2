#include "graph/coding/dictionary.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/kernels.hpp"

namespace ulmus {

void Atoms::read(Index row, std::span<double> out) const {
  if (row >= source_.rows()) {
    std::ranges::fill(out, 0);
    out[row - source_.rows()] = 1;
    return;
  }
  source_.read(row, out);
  const double length = std::sqrt(squared_norm<double>(out));
  if (length > 0) scale_by(1 / length, out);
}

template <class T>
Dictionary<T>::Dictionary(const Context& context, const RowSource& atoms, double error_share,
                          Index n_coded)
    : atoms_(atoms) {
  const Index n = atoms.rows();
  const double allowance = memory_budget(context) / 4;
  if (!atoms.is_sparse() && bytes_of<T>(n, atoms.cols()) <= allowance) {
    stored_atoms_ = materialize<T>(atoms);
    if constexpr (std::is_same_v<T, float>) {
      if (atoms.cols() >= min_quantized_length)
        quantized_atoms_ = QuantizedVectors::of_rows(stored_atoms_);
    }
  }
  if (bytes_of<T>(n, n) > allowance || 8 * n_coded < n - atoms.cols()) return;
  Matrix<T> gram(n, n);
  if (stored_atoms_.empty()) {
    parallel_chunks(n, tile_rows(atoms.cols(), 256), [&](Index first, Index count) {
      Matrix<T> block(count, atoms.cols());
      read_rows(atoms, first, block.view());
      multiply(block, false, gram.view().row_range(first, count));
    });
  } else if (!quantized_gram(error_share, gram)) {
    syrk<T>(stored_atoms_, Op::plain, gram);
  }
  mirror_lower<T>(gram);
  stored_gram_ = std::move(gram);
}

// Fills in the lower triangle from the quantised atoms. False if they are too coarse for it.
template <class T>
bool Dictionary<T>::quantized_gram(double error_share, Out<T> gram) const {
  const auto min_product = static_cast<float>(QuantizedVectors::product_error / error_share);
  if (quantized_atoms_.size() == 0 || min_product >= 1) return false;
  if constexpr (std::is_same_v<T, float>) {
    parallel_chunks(size(), 128, [&](Index first, Index count) {
      multiply(stored_atoms_.view().row_range(first, count), true,
               gram.row_range(first, count).col_range(0, first + count));
    });
  }
  for (Index i = 0; i < size(); ++i) {
    Index j = 0;
    while (j < size() && (j == i || std::abs(gram(std::max(i, j), std::min(i, j))) < min_product))
      ++j;
    if (j == size() && gram(i, i) > 0) return false;
  }
  return true;
}

template <class T>
std::span<const T> Dictionary<T>::atom(Index index, std::vector<T>& buffer) const {
  if (!stored_atoms_.empty()) return stored_atoms_.row(index);
  buffer.resize(atoms_.cols());
  read_row(atoms_, index, std::span(buffer));
  return buffer;
}

template <class T>
void Dictionary<T>::multiply(In<T> vectors, bool may_quantize, Out<T> out) const {
  if constexpr (std::is_same_v<T, float>) {
    if (may_quantize && quantized_atoms_.size() > 0) {
      return ulmus::multiply(QuantizedVectors::of_rows(vectors), 0, quantized_atoms_, 0, out);
    }
  }
  if (!stored_atoms_.empty()) {
    gemm<T>(vectors, Op::plain, stored_atoms_, Op::transpose, out);
    return;
  }
  serial_chunks(size(), tile_rows(atoms_.cols(), 512), [&](Index first, Index count) {
    Matrix<T> block(count, atoms_.cols());
    read_rows(atoms_, first, block.view());
    gemm<T>(vectors, Op::plain, block, Op::transpose, out.col_range(first, count));
  });
}

template <class T>
void Dictionary<T>::products(std::span<const std::int32_t> a, std::span<const std::int32_t> b,
                             Out<double> out) const {
  if (stored_gram_.empty()) {
    std::vector<T> buffer;
    const auto gathered = [&](std::span<const std::int32_t> atoms) {
      Matrix<T> rows(std::ssize(atoms), atoms_.cols());
      for (Index i = 0; i < rows.rows(); ++i) {
        std::ranges::copy(atom(atoms[i], buffer), rows.row(i).begin());
      }
      return rows;
    };
    copy_into(product<T>(gathered(a), Op::plain, gathered(b), Op::transpose).view(), out);
    return;
  }
  for (Index i = 0; i < out.rows(); ++i) {
    const T* row = &stored_gram_(a[i], 0);
    const T* later = &stored_gram_(a[std::min(i + 2, out.rows() - 1)], 0);
    for (Index j = 0; j < out.cols(); ++j) {
      __builtin_prefetch(later + b[j]);
      out(i, j) = row[b[j]];
    }
  }
}

template <class T>
void Dictionary<T>::correlate(std::span<const std::vector<Entry>> combinations,
                              std::span<const double> tolerated, Out<T> out) const {
  Index n_terms = 0;
  for (const std::vector<Entry>& terms : combinations) n_terms += std::ssize(terms);
  // Reading a row of the Gram matrix from memory takes about as long as this many features of a
  // product.
  const Index row_cost = quantized_atoms_.size() > 0 ? 48 : 16;
  if (!stored_gram_.empty() && row_cost * n_terms < out.rows() * atoms_.cols()) {
    for (Index i = 0; i < out.rows(); ++i) {
      std::ranges::fill(out.row(i), T{0});
      for (const auto [index, weight] : combinations[i]) {
        axpy<T>(weight, stored_gram_.row(index), out.row(i));
      }
    }
    return;
  }
  Matrix<T> sums(out.rows(), atoms_.cols());
  std::vector<T> buffer;
  bool may_quantize = true;
  for (Index i = 0; i < out.rows(); ++i) {
    const std::vector<Entry>& terms = combinations[i];
    for (std::size_t k = 0; k < terms.size(); ++k) {
      for (Index j = 0; j < stored_atoms_.cols() && k + 2 < terms.size(); j += 64 / sizeof(T)) {
        __builtin_prefetch(&stored_atoms_(terms[k + 2].column, j));
      }
      axpy<T>(terms[k].value, atom(terms[k].column, buffer), sums.row(i));
    }
    const double length = std::sqrt(squared_norm<T>(sums.row(i)));
    may_quantize = may_quantize && QuantizedVectors::product_error * length <= tolerated[i];
  }
  multiply(sums, may_quantize, out);
}

template class Dictionary<float>;
template class Dictionary<double>;

}  // namespace ulmus

#include "linalg/quantized.hpp"

#include "linalg/kernels.hpp"
#include "linalg/quantized_rows.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

// Rows whose sizes differ widely; the first is zero, and the second has a single element.
Matrix<float> varied_rows(Index count, Index length, int seed) {
  Matrix<float> rows = converted<float>(plain::noise(count, length, seed).view());
  for (Index i = 0; i < count; ++i) {
    for (float& value : rows.row(i)) value *= i == 0 ? 0 : std::pow(10.0F, i % 13 - 6);
  }
  std::ranges::fill(rows.row(1).subspan(1), 0);
  return rows;
}

void expect_plain_products(Index length) {
  const Matrix<float> a = varied_rows(150, length, 0);
  const Matrix<float> b = varied_rows(75, length, 1);
  const plain::Dense exact_a = converted<double>(a.view());
  const plain::Dense exact_b = converted<double>(b.view());
  const QuantizedVectors quantized = QuantizedVectors::of_rows(a);
  Matrix<float> cross(a.rows(), b.rows() - panel_width);
  multiply(quantized, 0, QuantizedVectors::of_columns(transposed<float>(b.view())), panel_width,
           cross);
  Matrix<double> gram(a.rows(), a.rows());
  add_products(quantized, quantized, quantized.n_runs(), gram);
  const auto expect = [](double found, std::span<const double> x, std::span<const double> y) {
    const double size = std::sqrt(squared_norm<double>(x) * squared_norm<double>(y));
    ASSERT_NEAR(found, dot<double>(x, y), QuantizedVectors::product_error * size);
  };
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) expect(gram(i, j), exact_a.row(i), exact_a.row(j));
    for (Index j = 0; j < cross.cols(); ++j) {
      expect(cross(i, j), exact_a.row(i), exact_b.row(panel_width + j));
    }
  }
}

TEST(QuantizedVectors, MatchPlainProductsWithEveryInstructionSet) {
  plain::with_every_instruction_set([] {
    for (const Index length : {1, 7, 256, 257, 601}) expect_plain_products(length);
  });
}

TEST(QuantizedVectors, KeepSignsExactAndPassOnWhatIsNotFinite) {
  Matrix<float> rows(4, 256, 1);
  for (Index j = 0; j < 56; ++j) rows(1, j) = -1;
  rows(2, 9) = not_a_number;
  rows(3, 9) = infinity;
  const QuantizedVectors quantized = QuantizedVectors::of_rows(rows);
  Matrix<double> gram(4, 4);
  add_products(quantized, quantized, 1, gram);
  EXPECT_DOUBLE_EQ(gram(0, 0), 256);
  EXPECT_DOUBLE_EQ(gram(1, 0), 144);
  EXPECT_FALSE(std::isfinite(gram(2, 0)));
  EXPECT_FALSE(std::isfinite(gram(3, 0)));
}

void expect_plain_chosen_rows(Index length, Index n_left) {
  const Matrix<float> rows = varied_rows(20, length, 0);
  const plain::Dense exact = converted<double>(rows.view());
  const QuantizedRows quantized(rows);
  const std::vector<std::int32_t> chosen{19, 1, 0, 7, 7, 12, 3, 18, 5, 2, 9};
  const auto size_of = [&](Index k) {
    return std::sqrt(squared_norm<double>(exact.row(chosen[k])));
  };
  plain::Dense products(n_left, std::ssize(chosen));
  multiply({quantized, std::span(chosen).first(n_left)}, {quantized, chosen}, products);
  plain::Dense weights = plain::noise(n_left, products.cols());
  Matrix<float> sums(n_left, quantized.padded_cols(), 1);
  for (Index i = 0; i < n_left; ++i) {
    for (Index k = 0; k < products.cols(); ++k) {
      ASSERT_NEAR(products(i, k), dot<double>(exact.row(chosen[i]), exact.row(chosen[k])),
                  QuantizedRows::product_error * size_of(i) * size_of(k));
      if (size_of(k) > 0) weights(i, k) /= size_of(k);
    }
  }
  std::vector<double> row(length);
  quantized.get(chosen[0], row);
  EXPECT_LT(std::sqrt(squared_distance<double>(row, exact.row(chosen[0]))), 3e-4 * size_of(0));
  add_combinations(weights, {quantized, chosen}, sums);
  const plain::Dense expected =
      plain::times(weights, take(exact, std::vector<Index>(chosen.begin(), chosen.end())));
  EXPECT_LT(plain::gap(converted<double>(sums.view().col_range(0, length)),
                       plain::plus(expected, 1, plain::Dense(n_left, length, 1))),
            1e-4);
}

TEST(QuantizedRows, ErrorsOfEqualValuesDoNotAddUp) {
  Matrix<float> steps(40, 4000, 0.3F);
  for (Index i = 0; i < steps.rows(); ++i) std::ranges::fill(steps.row(i).first(97 * i), 1);
  const auto all = all_indices<std::int32_t>(steps.rows());
  const QuantizedRows quantized(steps);
  plain::Dense products(steps.rows(), steps.rows());
  multiply({quantized, all}, {quantized, all}, products);
  const plain::Dense exact = converted<double>(steps.view());
  EXPECT_LT(plain::gap(products, plain::times(exact, plain::flip(exact))),
            QuantizedRows::product_error);
}

TEST(QuantizedRows, MatchPlainProductsAndSumsWithEveryInstructionSet) {
  plain::with_every_instruction_set([] {
    for (const Index length : {1, 32, 33, 601}) {
      for (const Index n_left : {1, 2, 7}) expect_plain_chosen_rows(length, n_left);
    }
  });
}

}  // namespace
}  // namespace ulmus

#include "linalg/lapack.hpp"

#include "plain.hpp"

namespace ulmus {
namespace {

// The covariance of the identity's rows, whose eigenvalues are all equal but one.
TEST(Lapack, FindsEigenvectorsAmongEqualEigenvalues) {
  for (Index n = 3; n <= 64; ++n) {
    plain::Dense covariance(n, n, -1 / static_cast<double>(n));
    for (Index i = 0; i < n; ++i) covariance(i, i) += 1;
    for (const Index count : {1, 2}) {
      const Eigenpairs pairs = largest_eigenpairs(covariance, count);
      for (Index k = 0; k < count; ++k) {
        const std::span<const double> vector = pairs.vectors.row(k);
        ASSERT_NEAR(pairs.values[k], 1, 1e-9) << n;
        ASSERT_NEAR(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0), 1, 1e-9);
        ASSERT_NEAR(sum(vector), 0, 1e-9) << n;
      }
    }
  }
}

TEST(Lapack, OrthonormalRowsSpanTheGivenOnesHoweverDependent) {
  using namespace plain;
  Dense identity(8, 8);
  for (Index i = 0; i < 8; ++i) identity(i, i) = 1;
  for (const double noise_size : {1.0, 1e-4, 1e-9, 0.0}) {
    const Dense given = low_rank(8, 50, 3, noise_size);
    Dense basis = given;
    orthonormalize_rows(basis);
    EXPECT_LT(gap(times(basis, flip(basis)), identity), 1e-12) << noise_size;
    EXPECT_LT(gap(times(times(given, flip(basis)), basis), given), 1e-11) << noise_size;
  }
}

}  // namespace
}  // namespace ulmus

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

}  // namespace
}  // namespace ulmus

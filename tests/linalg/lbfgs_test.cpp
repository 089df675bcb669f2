#include "linalg/lbfgs.hpp"

#include <gtest/gtest.h>

#include "core/arrays.hpp"

namespace ulmus {
namespace {

double rosenbrock(std::span<const double> p, std::span<double> gradient) {
  const double height = p[1] - square(p[0]);
  gradient[0] = 2 * (p[0] - 1) - 400 * p[0] * height;
  gradient[1] = 200 * height;
  return square(1 - p[0]) + 100 * square(height);
}

TEST(Lbfgs, FindsTheFloorOfRosenbrocksValley) {
  const Minimum found = minimize(rosenbrock, {-1.2, 1}, 1000, 1e-16);
  EXPECT_TRUE(found.converged);
  for (const double value : found.point) EXPECT_NEAR(value, 1, 1e-4);
}

TEST(Lbfgs, HasConvergedIfItStartsAtTheMinimum) {
  EXPECT_TRUE(minimize(rosenbrock, {1, 1}, 1000, 1e-16).converged);
}

TEST(Lbfgs, SaysThatItsStepsRanOutAndKeepsTheirGain) {
  const std::vector<double> start{-1.2, 1};
  const Minimum found = minimize(rosenbrock, start, 5, 1e-16);
  EXPECT_FALSE(found.converged);
  std::vector<double> gradient(2);
  EXPECT_LT(rosenbrock(found.point, gradient), rosenbrock(start, gradient));
}

TEST(Lbfgs, TellsAWrongGradientFromRounding) {
  const auto flat_with_slope = [](double slope) {
    return [=](std::span<const double> /*p*/, std::span<double> gradient) {
      gradient[0] = slope;
      return 1.0;
    };
  };
  EXPECT_FALSE(minimize(flat_with_slope(1), {0}, 100, 1e-9).converged);
  EXPECT_TRUE(minimize(flat_with_slope(1e-8), {0}, 100, 1e-9).converged);
}

TEST(Lbfgs, HasNotConvergedWhereTheValueIsInfinite) {
  EXPECT_FALSE(minimize(rosenbrock, {1e200, 0}, 100, 1e-9).converged);
}

}  // namespace
}  // namespace ulmus

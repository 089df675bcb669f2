#include "linalg/small_systems.hpp"

#include "linalg/kernels.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

TEST(SmallSystems, AGramMatrixMatchesLoops) {
  const Dense x = noise(12, 37);
  const Dense all = times(x, flip(x));
  std::vector<std::int32_t> chosen;
  for (const std::int32_t row : {7, 0, 11, 3, 3, 9, 1, 5, 2}) {
    chosen.push_back(row);
    Dense gram(std::ssize(chosen), std::ssize(chosen));
    small_gram(converted<float>(x.view()), chosen, gram);
    for (Index i = 0; i < gram.rows(); ++i) {
      for (Index j = 0; j < gram.cols(); ++j) {
        EXPECT_NEAR(gram(i, j), all(chosen[i], chosen[j]), 1e-4);
      }
    }
  }
}

TEST(SmallSystems, AProductMatchesLoopsWithEveryInstructionSet) {
  with_every_instruction_set([] {
    for (Index size = 1; size < 10; ++size) {
      const Dense a = noise(size, 11 - size);
      const Dense x = noise(a.cols(), 1, 1);
      Dense y(size, 1, 2);
      subtract_product(a, x.flat(), y.flat());
      EXPECT_LT(gap(y, plus(Dense(size, 1, 2), -1, times(a, x))), 1e-14);
    }
  });
}

TEST(SmallSystems, TheInverseFollowsVectorsThatComeAndGo) {
  const Dense x = noise(60, 70);
  with_every_instruction_set([&] {
    GramInverse inverse;
    std::vector<Index> present;
    for (Index row = 0; row < x.rows(); ++row) {
      const Dense span = take(x, present);
      const Dense products = times(span, flip(take(x, std::vector{row})));
      const Dense expected = solve(times(span, flip(span)), 0, products);
      const double length = inverse.project(products.flat());
      ASSERT_NEAR(length, dot<double>(expected.flat(), products.flat()), 1e-10);
      ASSERT_LT(squared_distance<double>(inverse.projection(), expected.flat()), 1e-20);
      inverse.append(squared_norm<double>(x.row(row)) - length);
      present.push_back(row);
      if (row % 3 != 0) continue;
      const Index position = row * 5 % std::ssize(present);
      inverse.remove(position);
      present.erase(present.begin() + position);
    }
  });
}

}  // namespace
}  // namespace ulmus

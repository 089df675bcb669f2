#include "linalg/kernels.hpp"

#include "linalg/small_systems.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

template <class T>
void expect_activation(Activation activation, double (*exact)(double), double tolerance) {
  std::vector<T> inputs{0};
  for (int step = -600; step <= 400; ++step) {
    inputs.push_back(static_cast<T>(std::pow(10, step / 100.0)));
    inputs.push_back(-inputs.back());
  }
  std::vector<T> outputs = inputs;
  activate<T>(activation, std::vector<T>(inputs.size()), outputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    // A radial neuron's input is never positive.
    if (activation == Activation::rbf && inputs[i] > 0) continue;
    ASSERT_NEAR(outputs[i], exact(inputs[i]), tolerance) << "at " << inputs[i];
  }
}

TEST(Activations, MatchTheStandardLibraryOutToTenThousand) {
  const std::vector<std::pair<Activation, double (*)(double)>> cases{
      {Activation::sigmoid, [](double z) { return 1 / (1 + std::exp(-z)); }},
      {Activation::tanh, [](double z) { return std::tanh(z); }},
      {Activation::relu, [](double z) { return std::max(z, 0.0); }},
      {Activation::sine, [](double z) { return std::sin(z); }},
      {Activation::rbf, [](double z) { return std::exp(z); }}};
  for (const auto& [activation, exact] : cases) {
    SCOPED_TRACE(static_cast<int>(activation));
    expect_activation<float>(activation, exact, 1e-6);
    expect_activation<double>(activation, exact, 1e-14);
  }
}

TEST(Activations, SoftmaxIgnoresALargeOffset) {
  for (const double offset : {-1e4, 0.0, 1e4}) {
    std::vector<double> row{0, std::log(3.0), -1e4};
    activate<double>(Activation::normalized_rbf, std::vector(3, offset), row);
    EXPECT_NEAR(row[0], 0.25, 1e-11);
    EXPECT_NEAR(row[1], 0.75, 1e-11);
    EXPECT_NEAR(row[2], 0, 1e-11);
  }
}

TEST(Kernels, MatchLoopsAtEveryLength) {
  for (Index n = 1; n < 80; ++n) {
    plain::Dense v = plain::noise(2, n);
    double product = 0;
    double distance = 0;
    for (Index j = 0; j < n; ++j) {
      product += v(0, j) * v(1, j);
      distance += square(v(0, j) - v(1, j));
    }
    EXPECT_NEAR(dot<double>(v.row(0), v.row(1)), product, 1e-12);
    EXPECT_NEAR(squared_distance<double>(v.row(0), v.row(1)), distance, 1e-12);
    const double last = v(1, n - 1) + 2 * v(0, n - 1);
    axpy<double>(2, v.row(0), v.row(1));
    EXPECT_NEAR(v(1, n - 1), last, 1e-15);
  }
}

TEST(Kernels, ASmallGramMatrixMatchesLoops) {
  const plain::Dense x = plain::noise(12, 37);
  const plain::Dense all = plain::times(x, plain::flip(x));
  std::vector<std::int32_t> chosen;
  for (const std::int32_t row : {7, 0, 11, 3, 3, 9, 1, 5, 2}) {
    chosen.push_back(row);
    plain::Dense gram(std::ssize(chosen), std::ssize(chosen));
    small_gram(converted<float>(x.view()), chosen, gram);
    for (Index i = 0; i < gram.rows(); ++i) {
      for (Index j = 0; j < gram.cols(); ++j) {
        EXPECT_NEAR(gram(i, j), all(chosen[i], chosen[j]), 1e-4);
      }
    }
  }
}

}  // namespace
}  // namespace ulmus

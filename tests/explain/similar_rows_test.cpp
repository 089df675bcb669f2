#include "plain.hpp"

namespace ulmus::similar_rows {
namespace {

// The three labelled rows nearest to `row`, with each column in its standard deviations.
std::vector<Index> plain_nearest(const plain::Dense& x, const Labels& labels, Index row) {
  std::vector<double> distances(x.rows());
  plain::Dense columns = plain::flip(x);
  for (Index j = 0; j < x.cols(); ++j) {
    center(columns.row(j));
    double scatter = 0;
    for (const double value : columns.row(j)) scatter += square(value);
    for (Index i = 0; i < x.rows(); ++i) distances[i] += square(x(i, j) - x(row, j)) / scatter;
  }
  std::vector<Index> others = all_indices(x.rows());
  std::erase_if(others, [&](Index i) {
    return i == row || !labels.is_labeled(i) || weight_of(labels.weights, i) == 0;
  });
  std::ranges::sort(others, {}, [&](Index i) { return distances[i]; });
  others.resize(std::min<std::size_t>(others.size(), 3));
  return others;
}

TEST(LikeRows, AreTheNearestOtherLabelledRowsAsTheModelScalesThem) {
  auto [x, labels] = plain::blobs(300, 4, 300);
  for (Index i = 0; i < x.rows(); ++i) x(i, 3) *= 1000;
  const Model model =
      fit({}, x, labels, {.method = Method::elm, .n_hidden = 5, .C = {1}, .scale = Scale::standard})
          .model;
  labels.weights.assign(x.rows(), 1);
  labels.weights[1] = 0;
  for (const Index n_labeled : {40, 3}) {
    std::fill(labels.indices.begin() + n_labeled, labels.indices.end(), unlabeled);
    const auto nearest = nearest_labeled({}, model, x, labels);
    for (Index row = 0; row < x.rows(); ++row)
      ASSERT_EQ(nearest.at(row), plain_nearest(x, labels, row)) << row;
  }
}

}  // namespace
}  // namespace ulmus::similar_rows

#include "plain.hpp"

namespace ulmus::drift {
namespace {

using plain::Dense;

// A model of columns that are uniform from -1 to 1, and new rows like its own.
class DriftOfRows : public testing::Test {
 protected:
  std::vector<std::string> warnings() const { return warning_texts(check_drift({}, model, rows)); }

  Dense trained = plain::noise(400, 7);
  Model model = fit({}, trained, plain::blobs(400, 7, 400).labels,
                    {.method = Method::elm, .n_hidden = 5, .C = {1}})
                    .model;
  Dense rows = plain::noise(200, 7, 1);
};

TEST_F(DriftOfRows, IsNotFoundInRowsLikeTheTrainingRows) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    rows = plain::noise(seed % 2 == 0 ? 200 : 3, 7, seed);
    EXPECT_TRUE(warnings().empty()) << seed;
  }
}

TEST_F(DriftOfRows, NeedsOneValueInTwentyFarOutside) {
  for (Index i = 0; i < 9; ++i) rows(i, 2) = 1000;
  EXPECT_TRUE(warnings().empty());
  rows(9, 2) = 1000;
  ASSERT_EQ(warnings().size(), 1);
  EXPECT_TRUE(warnings()[0].starts_with("column 3: 5% of its values, such as 1000, lie far"));
}

TEST_F(DriftOfRows, GivesTheShareBeyondTheCentralNineTenths) {
  const Dense columns = plain::flip(trained);
  const std::vector<double> column(columns.row(0).begin(), columns.row(0).end());
  const double low = quantile(column, 0.05);
  const double high = quantile(column, 0.95);
  Index n_beyond = 0;
  for (Index i = 0; i < rows.rows(); ++i) {
    rows(i, 0) = 0.9 + rows(i, 0) / 5;
    n_beyond += rows(i, 0) < low || rows(i, 0) > high ? 1 : 0;
  }
  const std::string expected = fmt::format(
      "column 1: {:.0f}% of its values lie outside the training rows' usual {:g} to {:g}",
      100 * ratio(n_beyond, rows.rows()), low, high);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, expected, warnings().at(0));
}

TEST_F(DriftOfRows, NeedsAQuarterOfTheCellsMissing) {
  for (Index i = 0; i < 49; ++i) rows(i, 4) = not_a_number;
  EXPECT_TRUE(warnings().empty());
  rows(49, 4) = not_a_number;
  EXPECT_TRUE(warnings().at(0).starts_with("column 5: 25% of its cells are missing"));
}

TEST_F(DriftOfRows, NamesTheFiveWorstColumnsAndCountsTheRest) {
  for (Index j = 0; j < rows.cols(); ++j) {
    for (Index i = 0; i < 20 * (j + 1); ++i) rows(i, j) = 50;
  }
  const std::vector<std::string> found = warnings();
  ASSERT_EQ(found.size(), 6);
  for (Index k = 0; k < 5; ++k)
    EXPECT_TRUE(found[k].starts_with(fmt::format("column {0}: {0}0%", 7 - k))) << found[k];
  EXPECT_EQ(found[5], "the rows also differ in 2 more columns");
}

}  // namespace
}  // namespace ulmus::drift

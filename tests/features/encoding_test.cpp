#include "features/encoding.hpp"

#include <fmt/ranges.h>

#include <array>
#include <utility>
#include <vector>

#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

TEST(Blocks, EncodeColumnsInTheFittedOrderWhereverTheyLie) {
  const Column hue{"hue", ColumnKind::category, {"red", "tan"}};
  const std::vector<Column> fitted{{"a"}, {"b"}, {"id", ColumnKind::ignored}, hue, {"c"}, {"d"}};
  const std::vector<Column> given{
      {"d"}, {"a"}, {"b"}, {"hue", ColumnKind::category, {"blue", "tan"}}, {"other"}, {"c"}};
  Dense cells(2, 6);
  std::ranges::copy(std::array{4.0, 1.0, 2.0, 1.0, infinity, 3.0, 8.0, 5.0, 6.0, 0.0, 0.0, 7.0},
                    cells.data());
  const Samples samples(std::as_const(cells).view(), given);
  const EncodedRows encoded(samples, fitted);
  EXPECT_TRUE(std::ranges::equal(materialize<double>(encoded).flat(),
                                 std::vector{1, 2, 0, 1, 3, 4, 5, 6, 0, 0, 7, 8}));
  EXPECT_EQ(proportion_mask(fitted), (std::vector{false, false, true, true, false, false}));

  std::vector<double> row(6);
  encoded.read_cells(0, row);
  EXPECT_EQ(fmt::format("{}", fmt::join(row, " ")), "1 2 nan 1 3 4");
  cells(1, 2) = infinity;
  EXPECT_ERROR(materialize<double>(encoded), "row 2, column 'b'");
}

}  // namespace

}  // namespace ulmus

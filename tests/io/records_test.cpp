#include "io/delimited/records.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace ulmus {
namespace {

// Over 4 MB, so that it is read in pieces. Every tenth line is blank.
std::string long_text(std::string_view second_cell) {
  std::string text;
  for (Index i = 0; i < 200'000; ++i) {
    text += i % 10 == 9 ? " \r\n" : fmt::format("{0}, {1} ,{0}.25\r\n", i, second_cell);
  }
  return text;
}

void expect_cells(const Records& records, std::string_view second_cell, Index lines_per_record) {
  ASSERT_EQ(records.size(), 180'000);
  for (Index record = 0; record < records.size(); record += 7) {
    const Index i = record + record / 9;
    ASSERT_EQ(records.length(record), 3);
    ASSERT_EQ(records.cell(record, 0), std::to_string(i));
    ASSERT_EQ(records.cell(record, 1), second_cell);
    ASSERT_EQ(records.cell(record, 2), fmt::format("{}.25", i));
    ASSERT_EQ(records.line(record), 1 + record / 9 + record * lines_per_record);
  }
}

TEST(Records, PlainAndQuotedCellsReadAlikeInPieces) {
  expect_cells({long_text("some text"), {','}}, "some text", 1);
  expect_cells({long_text("\"some text\""), {','}}, "some text", 1);
}

TEST(Records, SeparatorsAreFoundAtEveryPlaceInALongLine) {
  std::string line = "x";
  for (Index k = 0; k < 300; ++k) {
    line += k * k % 7 < 2 ? ';' : 'a';
    const Records records(line, {';'});
    const std::vector<std::string_view> cells = split(line, ';');
    ASSERT_EQ(records.length(0), std::ssize(cells));
    for (Index j = 0; j < records.length(0); ++j) ASSERT_EQ(records.cell(0, j), cells[j]);
  }
}

TEST(Records, QuotesMaySpanThePieces) {
  expect_cells({long_text("\"a\n1,2,3\n4,5,6\nb\""), {','}}, "a\n1,2,3\n4,5,6\nb", 4);
}

TEST(Records, LastEmptyRecordsAreLeftForLaterToo) {
  const Records records("1,2\n,\n3,4\r\n\n,\n,\n", {}, {.lines_before = 10, .continues = true});
  EXPECT_EQ(records.size(), 3);
  EXPECT_EQ(records.bytes_read(), 12);
  EXPECT_EQ(records.lines_read(), 14);
}

TEST(Records, AnUnfinishedRecordIsLeftForLater) {
  const Records records("1,2\n3,\"4\n5", {}, {.lines_before = 10, .continues = true});
  EXPECT_EQ(records.size(), 1);
  EXPECT_EQ(records.line(0), 11);
  EXPECT_EQ(records.bytes_read(), 4);
}

}  // namespace
}  // namespace ulmus

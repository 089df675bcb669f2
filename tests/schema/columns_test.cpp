// The rules of docs/data.md for columns.
#include "schema/columns/columns.hpp"

#include "schema/columns/categories.hpp"
#include "schema/columns/row_order.hpp"
#include "tables.hpp"

namespace ulmus::tables {
namespace {

// A column x with these cells, beside a target.
std::string column_text(const Texts& cells) {
  return lines_of("x;y", std::ssize(cells), [&](Index i) { return cells[i] + ";a"; });
}

// The first column's values, with -1 for a gap.
std::vector<double> first_values(const Dataset& data) {
  const auto& values = std::get<Matrix<double>>(data.features.values);
  std::vector<double> column(values.rows());
  for (Index i = 0; i < values.rows(); ++i)
    column[i] = std::isnan(values(i, 0)) ? -1 : values(i, 0);
  return column;
}

TEST(Columns, EachSpellingHasItsKindAndValue) {
  struct Case {
    Texts cells;
    ColumnKind kind;
    std::vector<double> values;
  };
  constexpr double march_4 = 1'709'510'400;
  for (const auto& [cells, kind, values] : std::vector<Case>{
           {{"1,234.5", "(2)", "3-", "true"}, ColumnKind::number, {1234.5, -2, -3, 1}},
           {{"7", "", "?", "NA", "#DIV/0!"}, ColumnKind::number, {7, -1, -1, -1, -1}},
           {{"56 kg", "60.5 kg", "7"}, ColumnKind::number, {56, 60.5, 7}},
           {{"$1.2M", "$12k", "$5"}, ColumnKind::number, {1'200'000, 12'000, 5}},
           {{"Q3", "Q1", "Q3", "NA"}, ColumnKind::category, {1, 0, 1, -1}},
           {{"2", "more", "4", "more"}, ColumnKind::category, {0, 2, 1, 2}},
           {{"2024-03-04", "4 March 2024", "Mar 4, 2024"},
            ColumnKind::date,
            {march_4, march_4, march_4}},
           {{"1h 30m", "90 min", "PT1H30M"}, ColumnKind::duration, {5400, 5400, 5400}}}) {
    SCOPED_TRACE(cells[0]);
    const Dataset data = dataset_of(column_text(cells));
    EXPECT_EQ(data.features.columns[0].kind, kind);
    EXPECT_EQ(first_values(data), values);
    EXPECT_EQ(warnings_of(data.summary), "");
  }
}

TEST(Columns, AWordAmongNumbersIsAnErrorUnlessItMarksAGap) {
  const std::string text = column_text({"1.5", "2", "unknown", "4"});
  EXPECT_ERROR(dataset_of(text), "line 4, column 'x': 'unknown' is not a number");
  EXPECT_ERROR(dataset_of(text, {.missing = {"Unknown"}}), "is not a number");
  const Dataset data = dataset_of(text, {.missing = {"unknown"}});
  EXPECT_EQ(first_values(data), (std::vector{1.5, 2.0, -1.0, 4.0}));
  EXPECT_EQ(data.features.columns[0].missing, Texts{"unknown"});
  EXPECT_ERROR(dataset_of(column_text({"1.5", "inf", "2"})), "is infinite");
}

TEST(Columns, OneCellSettlesWhetherTheDayIsFirst) {
  const Dataset settled = dataset_of(column_text({"4/3/2024", "25/3/2024"}));
  EXPECT_TRUE(settled.features.columns[0].day_first);
  EXPECT_EQ(warnings_of(settled.summary), "");

  const std::string doubtful = column_text({"4/3/2024", "5/3/2024"});
  EXPECT_WARNING(dataset_of(doubtful).summary, "is read with the month first");
  const Dataset later = dataset_of(doubtful, {}, Layout{settled.features.columns, "y"});
  EXPECT_EQ(first_values(later)[0], first_values(settled)[0]);
  EXPECT_EQ(warnings_of(later.summary), "");
}

TEST(Columns, SpellingsOfAWordAreOneCategoryButCodesStayApart) {
  const std::string words = column_text({"red", "Red", "red", "blue"});
  const Dataset merged = dataset_of(words);
  EXPECT_EQ(merged.features.columns[0].categories, (Texts{"blue", "red"}));
  EXPECT_EQ(first_values(merged), (std::vector<double>{1, 1, 1, 0}));
  EXPECT_WARNING(merged.summary, "are taken for one category");

  const auto categories = [](const std::string& text, const ReadOptions& options) {
    return dataset_of(text, options).features.columns[0].categories;
  };
  EXPECT_EQ(categories(words, {.categorical = {"x"}}), (Texts{"Red", "blue", "red"}));
  EXPECT_EQ(categories(column_text({"AA", "Aa", "AA"}), {}), (Texts{"AA", "Aa"}));
  EXPECT_EQ(categories(column_text({"1", "1.0", "7", "007"}), {.categorical = {"x"}}),
            (Texts{"007", "1", "7"}));
}

TEST(Columns, ANewSpellingMatchesIfOnlyOneCategoryFitsIt) {
  const Texts known{"02134", "AA", "Aa", "Paris"};
  const Texts given{"2134", "paris", "Aa", "aa", "Rome"};
  EXPECT_EQ(match_categories(known, given), (std::vector<Index>{0, 3, 2, -1, -1}));
}

TEST(Columns, WhatNamesTheRowsIsLeftOut) {
  const std::string text =
      lines_of("n;user_id;code;blank;ulmus_confidence;size;y", 12, [](Index i) {
        return fmt::format("{};{};k{}x;;0.{};{};a", i + 1, i * 7 % 12, i, i + 1, i * 5 % 12);
      });
  const auto used = [&](const ReadOptions& options) {
    Texts names;
    for (const Column& column : dataset_of(text, options).features.columns) {
      if (column.kind != ColumnKind::ignored) names.push_back(column.name);
    }
    return names;
  };
  EXPECT_EQ(used({}), Texts{"size"});
  EXPECT_EQ(used({.ignore = {"6"}, .categorical = {"code"}}).back(), "code");
}

TEST(Columns, ASortedDateIsLeftOutOnlyBesideSortedLabels) {
  Matrix<double> values = plain::noise(40, 2);
  Labels sorted{{"a", "b"}};
  Labels mixed = sorted;
  for (std::int32_t i = 0; i < 40; ++i) {
    values(i, 0) = 86'400.0 * i;
    sorted.indices.push_back(i / 20);
    mixed.indices.push_back(i % 2);
  }
  const Samples samples(std::as_const(values).view(), {{"day", ColumnKind::date}, {"x"}});
  const auto kind_beside = [&](const Labels& labels) {
    Summary summary;
    return without_leaking_dates(samples, plain::class_targets(labels), summary).columns()[0].kind;
  };
  EXPECT_EQ(kind_beside(sorted), ColumnKind::ignored);
  EXPECT_EQ(kind_beside(mixed), ColumnKind::date);
}

TEST(Columns, ALastRowOfTotalsGetsAWarning) {
  EXPECT_WARNING(dataset_of(column_text({"3", "5", "2", "4", "14"})).summary,
                 "line 6 holds the sums");
  EXPECT_EQ(warnings_of(dataset_of(column_text({"3", "5", "2", "4", "15"})).summary), "");
}

TEST(Columns, AModelFindsItsColumnsByNameOrElseByPosition) {
  const std::vector<Column> wanted{{"age"}, {"id", ColumnKind::ignored}, {"pH"}, {"PH"}};
  using Positions = std::vector<Index>;
  EXPECT_EQ(match_columns(wanted, {"PH", "new", "AGE", "pH"}), (Positions{2, -1, 3, 0}));
  EXPECT_ERROR(match_columns(wanted, {"age", "pH", "ph"}), "needs the column 'PH'");
  EXPECT_EQ(match_columns(wanted, Texts(4)), (Positions{0, -1, 2, 3}));
  EXPECT_EQ(match_columns(wanted, Texts(3)), (Positions{0, -1, 1, 2}));
  EXPECT_ERROR(match_columns(wanted, Texts(2)), "2 feature columns");
}

}  // namespace
}  // namespace ulmus::tables

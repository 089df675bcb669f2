// The rules of docs/data.md for which rows a sheet's answers belong to.
#include "schema/sheets/sheets.hpp"

#include "core/arrays.hpp"
#include "schema/sheets/annotators.hpp"
#include "tables.hpp"

namespace ulmus::tables {
namespace {

struct Answers {
  Texts cells;
  Summary summary;
};

Answers answers_of(const std::string& data, const std::string& sheet) {
  const Table table = table_of(data);
  Answers answers;
  const ReadOptions options;
  answers.cells =
      SheetReader(table, {options, {}}).read(table_of(sheet), "", answers.summary).cells;
  return answers;
}

constexpr const char* four_rows =
    "city;size;age;y\nOslo;1;10;\nRome;2;20;\nBern;3;30;\nRiga;4;40;\n";

// The sheet is made for one order of the rows, saved in a spreadsheet's spelling, and then both are
// shuffled. No one column tells the rows apart.
TEST(Sheets, AnswersFollowTheirRowsThroughAnySorting) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, Stream::samples);
    const Index n_rows = 2 + random.below(59);
    std::vector<Index> asked = random.sample(n_rows, 1 + random.below(n_rows));
    std::vector<Index> order = all_indices(n_rows);
    random.shuffle(asked);
    random.shuffle(order);
    const auto share = [](Index row) { return static_cast<double>(row % 4 + 1) / 7; };

    const std::string data = lines_of("city;share;day;y", n_rows, [&](Index i) {
      const Index row = order[i];
      return fmt::format("town {};{};2024-03-{};", row % 3, share(row), 20 + row % 5);
    });
    const bool has_numbers = seed % 2 == 0;
    const std::string sheet =
        lines_of(fmt::format("{};day;city;share;y", has_numbers ? "ulmus_row" : "note"),
                 std::ssize(asked), [&](Index i) {
                   const Index row = asked[i];
                   return fmt::format("{0};{1}/3/2024;town {2};{3:.9f};answer {0}", row + 1,
                                      20 + row % 5, row % 3, share(row));
                 });

    Texts expected(n_rows);
    for (const Index row : asked)
      expected[std::ranges::find(order, row) - order.begin()] = fmt::format("answer {}", row + 1);
    const Answers answers = answers_of(data, sheet);
    EXPECT_EQ(answers.cells, expected);
    EXPECT_EQ(warnings_of(answers.summary), "");
  }
}

TEST(Sheets, RowNumbersSettleTies) {
  const std::string data = "city;size;y\nOslo;1;\nOslo;2;\nRome;3;\n";
  EXPECT_EQ(answers_of(data, "ulmus_row;city;y\n2;Oslo;a\n").cells, (Texts{"", "a", ""}));
  EXPECT_ERROR(answers_of(data, "city;y\nOslo;a\n"), "2 rows of the data have these cells");
}

TEST(Sheets, AnswersGoToCopiesThatHaveNoLabel) {
  EXPECT_EQ(answers_of("city;y\nOslo;c\nRome;\nOslo;\nOslo;\n", "city;y\nOslo;a\nOslo;b\n").cells,
            (Texts{"", "", "a", "b"}));
}

TEST(Sheets, AColumnThatHasChangedIsPassedOver) {
  const Answers answers = answers_of(four_rows, "city;size;y\nRiga;4000;a\nOslo;1000;b\n");
  EXPECT_EQ(answers.cells, (Texts{"b", "", "", "a"}));
  EXPECT_WARNING(answers.summary, "other cells under 'size'");
}

TEST(Sheets, AnEditedRowGoesByItsNumber) {
  const Answers answers =
      answers_of(four_rows, "ulmus_row;city;size;age;y\n1;Oslo;1;10;a\n3;Bern;3;31;b\n");
  EXPECT_EQ(answers.cells, (Texts{"a", "", "b", ""}));
  EXPECT_WARNING(answers.summary, "1 of its 2 answers went by the row number and the other cells");
}

TEST(Sheets, SomeRowsMayBeGoneButNotMost) {
  const Answers answers = answers_of(four_rows, "city;size;y\nRome;2;a\nKyiv;9;b\nOslo;1;c\n");
  EXPECT_EQ(answers.cells, (Texts{"c", "a", "", ""}));
  EXPECT_WARNING(answers.summary, "1 of its 3 answers went unused");
  EXPECT_ERROR(answers_of(four_rows, "city;size;y\nRome;1;a\nBern;2;b\nOslo;1;c\n"),
               "no row of the data has these cells");
}

TEST(Sheets, NotesMayStandAnywhere) {
  EXPECT_EQ(answers_of(four_rows, "who;ulmus_row;label;why\nme;4;a;unsure\n").cells,
            (Texts{"", "", "", "a"}));
}

TEST(Sheets, ARowMustExistAndHaveOneAnswer) {
  EXPECT_ERROR(answers_of(four_rows, "ulmus_row;label\n5;a\n"), "'5' is not a row from 1 to 4");
  EXPECT_ERROR(answers_of(four_rows, "ulmus_row;label\n2;a\n2;b\n"), "row 2 is labelled both");
}

// The rows keep their label, change it, get one, keep the person's own vote, and stay without.
TEST(Sheets, ADownloadNamesItsPersonBesideTheirOwnValuesAndTags) {
  const auto labels_of = [](const Texts& tags, const std::vector<double>& values) {
    Labels labels{.classes = tags, .values = Matrix<double>(5, 1)};
    std::ranges::copy(values, labels.values.data());
    return labels;
  };
  for (const Texts& tags : {Texts(), Texts{"shy"}}) {
    const Poll poll{.votes = {{"A", tags.empty() ? "1" : "Shy"}}};
    const Labels first = labels_of(tags, {1, 1, not_a_number, 1, not_a_number});
    const Labels now = labels_of(tags, {1, 0, 1, 1, not_a_number});
    EXPECT_EQ(annotator_column("a", 5, first, now, {{3, poll}}).texts,
              (Texts{"", "a", "a", "a", ""}));
  }
}

}  // namespace
}  // namespace ulmus::tables

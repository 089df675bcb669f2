// The rules of docs/data.md for the target and its labels.
#include "schema/labels/labels.hpp"

#include "schema/labels/leaks.hpp"
#include "schema/labels/misspellings.hpp"
#include "schema/labels/tags.hpp"
#include "tables.hpp"

namespace ulmus::tables {
namespace {

struct ReadLabels {
  Labels labels;
  Summary summary;
};

ReadLabels read_labels(const Texts& cells, const ReadOptions& options = {}) {
  Dataset data = dataset_of(
      lines_of("x;y", std::ssize(cells), [&](Index i) { return "0.5;" + cells[i]; }), options);
  Labels labels = (options.task == Task::multilabel ? tag_labels : make_labels)(
      data.target, {options, {}}, data.summary);
  return {std::move(labels), std::move(data.summary)};
}

using Indices = std::vector<std::int32_t>;

TEST(Labels, TheTargetIsTheLastColumnUnlessItIsNamedOrFreeText) {
  const auto target = [](const std::string& text, const ReadOptions& options) {
    return dataset_of(text, options).table.target_column;
  };
  const std::string text = "a;b;c;ulmus_predicted\n1;u;v;w\n";
  EXPECT_EQ(target(text, {}), 2);
  EXPECT_EQ(target(text, {.target = "B"}), 1);
  EXPECT_EQ(target(text, {.target = "1"}), 0);
  EXPECT_EQ(target(text, {.target = "none"}), std::nullopt);
  EXPECT_ERROR(target(text, {.target = "d"}), "no such column");

  const auto sentence = [](Index i) { return fmt::format("0.5;this is sentence {}", i); };
  EXPECT_EQ(target(lines_of("a;b", 20, sentence), {}), 1);
  EXPECT_EQ(target(lines_of("a;b", 21, sentence), {}), std::nullopt);
}

TEST(Labels, MarkersMeanNoLabelUnlessTheyAreReplaced) {
  const Texts cells{"", "?", "NULL", "#N/A", "None", "-1"};
  const Labels usual = read_labels(cells).labels;
  EXPECT_EQ(usual.classes, (Texts{"-1", "None"}));
  EXPECT_EQ(usual.indices, (Indices{-1, -1, -1, -1, 1, 0}));
  const Labels replaced = read_labels(cells, {.unlabeled = {"-1"}}).labels;
  EXPECT_EQ(replaced.classes, (Texts{"?", "NULL", "None"}));
  EXPECT_EQ(replaced.indices, (Indices{-1, 0, 1, -1, 2, -1}));
  EXPECT_WARNING(read_labels({"EU", "NA", "SA"}).summary, "it looks like the classes");
}

TEST(Labels, SpellingsAreOneClassOrTwo) {
  struct Case {
    Texts cells;
    Texts classes;
    Indices indices;
    std::string warning{};
  };
  for (const auto& [cells, classes, indices, warning] : std::vector<Case>{
           {{"10", "+10", "10.0", "2"}, {"2", "10"}, {1, 1, 1, 0}},
           {{"caf\u00e9", "cafe\u0301", "caf\u00e9", "tea"}, {"caf\u00e9", "tea"}, {0, 0, 0, 1}},
           {{"Spam.", "spam", "spam", "ham"},
            {"ham", "spam"},
            {1, 1, 1, 0},
            "the labels 'Spam.', 'spam' are taken for one class"},
           {{"2.1", "2.10"},
            {"2.1", "2.10"},
            {0, 1},
            "the labels '2.1' and '2.10' are taken for two classes; if they are one, spell them "
            "alike"},
           {{"0.50", "0.25"}, {"0.25", "0.5"}, {1, 0}}}) {
    SCOPED_TRACE(cells[0]);
    const auto [labels, summary] = read_labels(cells);
    EXPECT_EQ(labels.classes, classes);
    EXPECT_EQ(labels.indices, indices);
    EXPECT_EQ(warnings_of(summary), warning);
  }
}

TEST(Labels, DeclaredClassesKeepTheirSpellingAndAllowNoOther) {
  const ReadOptions options{.classes = {"billing", "sales", "other"}};
  const Labels labels = read_labels({"Billing", "Billing", "sales"}, options).labels;
  EXPECT_EQ(labels.classes, (Texts{"billing", "other", "sales"}));
  EXPECT_EQ(labels.indices, (Indices{0, 0, 2}));
  EXPECT_ERROR(read_labels({"biling", "sales"}, options), "did you mean 'billing'");
}

TEST(Labels, OnlyARareNearMissIsTakenForASlip) {
  const Texts names{"billing", "blliing", "filling", "level 1", "level 2"};
  const std::vector<Index> sizes{30, 1, 10, 30, 1};
  EXPECT_EQ(misspelt_classes(names, sizes), (std::map<Index, Index>{{1, 0}}));
}

TEST(Labels, AQuantityMayHaveAUnitAndIsNoClass) {
  const Labels labels = read_labels({"2.5 kg", "-", "40 kg"}, {.task = Task::regress}).labels;
  EXPECT_EQ(labels.values(0, 0), 2.5);
  EXPECT_FALSE(labels.is_labeled(1));
  EXPECT_EQ(labels.values(2, 0), 40);
  EXPECT_ERROR(read_labels({"1", "many"}, {.task = Task::regress}), "line 3");

  Texts quantities(12);
  for (Index i = 0; i < 12; ++i) quantities[i] = fmt::format("{}.5", i);
  EXPECT_ERROR(read_labels(quantities), "like a quantity; use --task regress");
}

TEST(Labels, NoTagsDifferFromNoLabel) {
  const ReadOptions options{.task = Task::multilabel};
  const Labels labels = read_labels({"b|a", "none", "a | a", ""}, options).labels;
  EXPECT_EQ(labels.classes, (Texts{"a", "b"}));
  EXPECT_TRUE(std::ranges::equal(labels.values.flat().first(6), std::array{1, 1, 0, 0, 1, 0}));
  EXPECT_FALSE(labels.is_labeled(3));
  EXPECT_ERROR(read_labels({"a|none"}, options), "has tags beside 'none'");
}

TEST(Labels, AColumnThatGivesThemAwayGetsAWarningOrIsLeftOut) {
  Dataset data = dataset_of(lines_of("fair;copy;later;y", 40, [](Index i) {
    const std::string label = i % 2 == 0 ? "yes" : "no";
    return fmt::format("{};{};{}", i % 3, label, i < 20 ? "0.5;" + label : ";");
  }));
  const Labels labels = make_labels(data.target, {{}, {}}, data.summary);
  warn_of_leaks(data.features.samples(), plain::class_targets(labels), data.summary);
  EXPECT_EQ(warning_texts(data.summary).size(), 1);
  EXPECT_WARNING(data.summary, "'copy': it is a copy of the labels");
  const Samples usable = without_labeled_only_columns(data.features.samples(),
                                                      plain::class_targets(labels), data.summary);
  EXPECT_EQ(usable.columns()[1].kind, ColumnKind::category);
  EXPECT_EQ(usable.columns()[2].kind, ColumnKind::ignored);
}

}  // namespace
}  // namespace ulmus::tables

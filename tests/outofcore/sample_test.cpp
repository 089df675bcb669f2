#include "outofcore/sample.hpp"

#include <string>
#include <vector>

#include "outofcore/requests.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

// Of `count` rows from `first` on, every `step`th has a label. Only row 0 has the class "rare".
Labels sparse_labels(Index first, Index count, Index step) {
  Labels labels{.classes = {"rare", "common"}};
  for (Index row = first; row < first + count; ++row) {
    const std::int32_t known = row == 0 ? 0 : 1;
    labels.indices.push_back(row % step == 0 ? known : unlabeled);
  }
  return labels;
}

Index count_labeled(const Labels& labels, const std::vector<Index>& rows) {
  return std::ranges::count_if(rows, [&](Index row) { return labels.is_labeled(row); });
}

TEST(Sample, TakesAllRowsThatFit) {
  const Labels labels = sparse_labels(0, 1000, 10);
  EXPECT_EQ(sampled_rows(schema_of(labels), 1000, 0, 0, labels), all_indices(1000));
}

// Each count is binomial, and the margins are four of its deviations.
TEST(Sample, KeepsFewLabelsWholeAndSharesTheRoomWithMany) {
  const Labels few = sparse_labels(0, 40'000, 100);
  const std::vector<Index> with_few = sampled_rows(schema_of(few), 2000, 0, 0, few);
  EXPECT_EQ(count_labeled(few, with_few), 400);
  EXPECT_NEAR(with_few.size(), 2000, 160);

  const Labels many = sparse_labels(0, 40'000, 2);
  const std::vector<Index> with_many = sampled_rows(schema_of(many), 2000, 0, 0, many);
  EXPECT_NEAR(count_labeled(many, with_many), 1000, 130);
  EXPECT_NEAR(with_many.size(), 2000, 180);
  EXPECT_EQ(with_many[0], 0);  // The rare class.
}

TEST(Sample, DoesNotDependOnWherePartsEnd) {
  const Labels labels = sparse_labels(0, 3000, 4);
  PartSchema whole;
  for (Index first = 0; first < 3000; first += 750)
    merge(schema_of(sparse_labels(first, 750, 4)), whole);
  std::vector<Index> joined;
  for (Index first = 0; first < 3000; first += 500) {
    for (const Index row : sampled_rows(whole, 600, 7, first, sparse_labels(first, 500, 4)))
      joined.push_back(first + row);
  }
  EXPECT_EQ(joined, sampled_rows(schema_of(labels), 600, 7, 0, labels));
  EXPECT_NE(joined, sampled_rows(whole, 600, 8, 0, labels));
}

TEST(PartSchema, JoinsCategoriesAndSpellingsAfterTravelling) {
  Matrix<double> cells(1, 2);
  cells(0, 1) = not_a_number;
  const auto part = [&](const std::string& category, const Labels& labels) {
    PartSchema schema = schema_of(Samples(std::as_const(cells).view(),
                                          {{"town", ColumnKind::category, {category}}, {"blank"}}));
    merge(schema_of(labels), schema);
    return deserialize<PartSchema>(serialize(schema));
  };
  PartSchema whole = part("York", {.classes = {"Oak", "elm"}, .indices = {0, 1}});
  merge(part("Ayr", {.classes = {"oak"}, .indices = {0, 0, unlabeled}}), whole);
  Summary summary;
  leave_out_empty_columns(whole, summary);
  using Names = std::vector<std::string>;
  EXPECT_EQ(whole.columns[0].categories, (Names{"Ayr", "York"}));
  EXPECT_EQ(whole.columns[1].kind, ColumnKind::ignored);
  EXPECT_EQ(whole.n_labeled, 4);
  const auto rule = [&](const Names& spellings, const std::vector<Index>& sizes) {
    return usual_spellings(spellings, sizes, summary);
  };
  EXPECT_EQ(classes_of(whole, rule), (Names{"elm", "oak"}));
}

}  // namespace
}  // namespace ulmus

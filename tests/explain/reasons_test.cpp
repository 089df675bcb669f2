#include "explain/effects.hpp"
#include "plain.hpp"
#include "schema/tables.hpp"

namespace ulmus::reasons {
namespace {

using plain::Dense;

std::vector<double> column_of(const Dense& x, Index j) {
  std::vector<double> column(x.rows());
  for (Index i = 0; i < x.rows(); ++i) column[i] = x(i, j);
  return column;
}

// A model of a smooth function of `x`, in which the later columns count for less.
Model smooth_model(const Dense& x, std::optional<Index> n_components) {
  Labels labels{.values = Dense(x.rows(), 1)};
  for (Index i = 0; i < x.rows(); ++i)
    labels.values(i, 0) = 3 * x(i, 0) - 2 * x(i, 1) + x(i, 1) * x(i, 2);
  return fit({}, x, labels,
             {.method = Method::elm,
              .task = Task::regress,
              .n_hidden = 30,
              .C = {10},
              .n_components = n_components})
      .model;
}

// The predictions once each cell x of column j has become change(x).
template <class Change>
Dense predictions_with(const Model& model, Dense x, Index j, Change change) {
  for (Index i = 0; i < x.rows(); ++i) x(i, j) = change(x(i, j));
  return model.predict_values(x);
}

// `effects` is columns x rows.
void expect_effects(const Explanation& found, const Dense& effects, double tolerance) {
  for (Index i = 0; i < effects.cols(); ++i) {
    const std::vector<Reason>& reasons = found.reasons.at(i);
    ASSERT_TRUE(!reasons.empty() && reasons.size() <= 3);
    for (const Reason& reason : reasons)
      EXPECT_NEAR(reason.effect, effects(reason.column, i), tolerance);
    for (const double effect : column_of(effects, i))
      EXPECT_GE(std::abs(reasons[0].effect), std::abs(effect) - tolerance);
  }
  for (Index j = 0; j < effects.rows(); ++j) {
    double total = 0;
    for (const double effect : effects.row(j)) total += std::abs(effect);
    EXPECT_NEAR(found.importance.at(j), total * ratio(1, effects.cols()), tolerance);
  }
}

TEST(Reasons, AnEffectIsTheFallWhenTheCellTakesTypicalValues) {
  const Dense x = plain::noise(100, 4);
  const Model model = smooth_model(x, std::nullopt);
  const Dense unchanged = model.predict_values(x);
  Dense effects(x.cols(), x.rows());
  for (Index j = 0; j < x.cols(); ++j) {
    for (const auto& [rank, share] : {std::pair(0.05, 0.1), {0.3, 0.4}, {0.7, 0.4}, {0.95, 0.1}}) {
      const double typical = quantile(column_of(x, j), rank);
      const Dense changed = predictions_with(model, x, j, [=](double /*cell*/) { return typical; });
      for (Index i = 0; i < x.rows(); ++i)
        effects(j, i) += share * (unchanged(i, 0) - changed(i, 0));
    }
  }
  expect_effects(explain({}, model, x), effects, 1e-5);
}

TEST(Reasons, OnComponentsAnEffectIsTheSlopeTimesTheDepartureFromTheMean) {
  const Dense x = plain::low_rank(100, 6, 3, 0.05);
  const Model model = smooth_model(x, 3);
  constexpr double step = 1e-3;
  Dense effects(x.cols(), x.rows());
  for (Index j = 0; j < x.cols(); ++j) {
    const Dense above = predictions_with(model, x, j, [](double cell) { return cell + step; });
    const Dense below = predictions_with(model, x, j, [](double cell) { return cell - step; });
    const double mean = sum(column_of(x, j)) * ratio(1, x.rows());
    for (Index i = 0; i < x.rows(); ++i)
      effects(j, i) = (above(i, 0) - below(i, 0)) / (2 * step) * (x(i, j) - mean);
  }
  // The library's step is a quarter of the row's size, so the neurons' curvature costs it about 2%.
  expect_effects(explain({}, model, x), effects, 0.04 * std::ranges::max(effects.flat()));
}

// The first row is of class a, and the rows then alternate.
template <class Cells>
std::pair<Dataset, Labels> alternating(const std::string& header, Cells cells) {
  Labels labels{{"a", "b"}};
  for (std::int32_t i = 0; i < 60; ++i) labels.indices.push_back(i % 2);
  return {tables::dataset_of(tables::lines_of(header, 60, cells), {.target = "none"}), labels};
}

TEST(Reasons, APlantedColumnComesFirstAndSpeaksAgainstTheOtherClass) {
  const Dense noise = plain::noise(60, 2);
  const auto [data, labels] = alternating("u;plan;v", [&](Index i) {
    return fmt::format("{};{};{}", noise(i, 0), i % 2 == 0 ? "monthly" : "yearly", noise(i, 1));
  });
  const Samples samples = data.features.samples();
  const Model model = fit({}, samples, labels).model;
  const Explanation found = explain({}, model, samples);
  EXPECT_GT(found.importance[1], 10 * std::max(found.importance[0], found.importance[2]));
  for (Index i = 0; i < samples.rows(); ++i)
    EXPECT_EQ(to_text(model, found.reasons[i]), i % 2 == 0 ? "plan = monthly" : "plan = yearly");

  Dense all_b(samples.rows(), 2);
  for (Index i = 0; i < samples.rows(); ++i) all_b(i, 1) = 1;
  EXPECT_EQ(to_text(model, explain({}, model, samples, all_b).reasons[0]),
            "plan = monthly (against)");
  EXPECT_ERROR(explain({}, model, samples, Dense(samples.rows(), 3)), "do not fit 60 rows and 2");
}

TEST(Reasons, UpdatingOneColumnsInputsGivesTheEffectsOfWholeRuns) {
  const Dense noise = plain::noise(90, 2);
  const auto [data, labels] = alternating("u;plan;day;v", [&](Index i) {
    return fmt::format("{};plan {};2024-03-{};{}", noise(i, 0) + static_cast<double>(i % 2), i % 3,
                       10 + i % 17, i % 4 == 1 ? "" : fmt::format("{}", 50 * noise(i, 1)));
  });
  const Samples samples = data.features.samples();
  const Context context;
  const std::vector<std::int32_t> outputs(samples.rows(), 1);
  for (const Method method : {Method::automatic, Method::elm, Method::kelm}) {
    const Model model = fit({}, samples, labels, {.method = method}).model;
    ASSERT_TRUE(has_separate_inputs(model.data()));
    const FittedCells cells(samples, model.columns());
    const auto found_by = [&](auto find_effects) {
      Dense effects(samples.rows(), samples.cols());
      Index row = 0;
      find_effects({context, model, samples, cells, outputs}, [&](const RowEffects& found) {
        std::ranges::copy(found.of_columns, effects.row(row++).begin());
      });
      return effects;
    };
    EXPECT_LT(plain::gap(found_by(incremental_effects), found_by(replacement_effects)), 1e-3);
  }
}

TEST(Reasons, APlantedWordComesFirst) {
  const std::array fillers{"please", "today", "order", "thanks", "again", "hello", "about"};
  const auto planted = [](Index i) { return i % 2 == 0 ? "refund" : "shipping"; };
  const auto [data, labels] = alternating("body;blank", [&](Index i) {
    return fmt::format("{} {}! {};", fillers[i / 2 % 7], planted(i), fillers[i / 14]);
  });
  const Samples samples = data.features.samples();
  const Explanation found = explain({}, fit({}, samples, labels).model, samples);
  for (Index i = 0; i < samples.rows(); ++i) {
    EXPECT_EQ(found.reasons[i].at(0).value, planted(i));
    EXPECT_GT(found.reasons[i].at(0).effect, 0);
  }
}

}  // namespace
}  // namespace ulmus::reasons

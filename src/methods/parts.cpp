#include "methods/parts.hpp"

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/options.hpp"
#include "linalg/tile.hpp"
#include "methods/elm.hpp"
#include "methods/plan.hpp"
#include "methods/preparation.hpp"
#include "methods/supervised.hpp"

namespace ulmus {
namespace {

// What the parts know of themselves.
struct Census {
  Index n_rows = 0;
  double weight = 0;
  std::vector<Index> starts{
      0};  // Each part's first rank among the labelled rows, then their count.
  std::vector<double> class_sizes{};
  std::vector<ColumnStatistics> features{};
  std::vector<ColumnStatistics> targets{};
};

Census take_census(const Survey& survey, Topic topic, const std::vector<Column>& columns) {
  const Answer counts = survey({topic});
  if (counts.totals.empty()) fail("there are no rows");
  Census census{.n_rows = std::llround(counts.totals[0]),
                .weight = counts.totals[1],
                .class_sizes = {counts.totals.begin() + 2, counts.totals.end()},
                .features = statistics_from(counts.statistics)};
  for (const double count : counts.stacked.flat()) {
    census.starts.push_back(census.starts.back() + std::llround(count));
  }
  const Index n_features = std::ssize(one_hot_mask(columns));
  census.targets.assign(census.features.begin() + n_features, census.features.end());
  census.features.resize(n_features);
  return census;
}

// Labelled rows, drawn as a fit in memory draws its validation_rows.
struct Drawn {
  Matrix<double> cells;  // As Topic::rows has them.
  Samples samples;
  Labels labels;
  Matrix<double> certainty{};
};

Drawn draw_rows(const Survey& survey, const Census& census, const std::vector<Column>& columns,
                Labels labels, Index count, std::uint64_t seed) {
  const std::vector<Index> ranks =
      Random(seed, Stream::samples).sample(census.starts.back(), count);
  Matrix<double> cells = survey({Topic::rows, ranks, census.starts}).stacked;
  if (cells.rows() != std::ssize(ranks)) fail("the rows changed during the fit");
  const Index d = std::ssize(columns);
  const bool classifies = census.targets.empty();
  for (Index i = 0; i < cells.rows(); ++i) {
    labels.weights.push_back(cells(i, d));
    if (classifies) labels.indices.push_back(static_cast<std::int32_t>(cells(i, d + 1)));
  }
  const Index first = classifies ? d + 2 : d + 1;
  Matrix<double> rest = converted<double>(cells.view().col_range(first, cells.cols() - first));
  if (!classifies) labels.values = std::exchange(rest, {});
  Samples samples(std::as_const(cells).view().col_range(0, d), columns);
  return {std::move(cells), std::move(samples), std::move(labels), std::move(rest)};
}

// The mean of all rows' features, which their statistics give unless each row is scaled by itself.
std::vector<double> mean_features(const InputMap& map, const Census& census,
                                  const MappedRows& sample) {
  if (map.scaling.unit_norm) return mean_row(sample.features());
  std::vector<double> mean(census.features.size());
  for (std::size_t j = 0; j < mean.size(); ++j) {
    mean[j] = (map.scaling.fill[j] - map.scaling.offset[j]) * map.scaling.factor[j];
  }
  return mean;
}

class SurveyedData final : public WholeData {
 public:
  SurveyedData(const Survey& survey, const Census& census, ModelData& model)
      : survey_(survey), census_(census), model_(model) {}

  Index rows() const override { return census_.starts.back(); }
  std::span<const ColumnStatistics> target_statistics() const override { return census_.targets; }

  NormalEquations sums(const HiddenLayer& layer, Goal goal, bool float64) override {
    const auto carrier =
        std::make_shared<ModelData>(ModelData{.input = model_.input, .support = model_.support});
    carrier->predictor.networks.push_back({layer, Matrix<double>(layer.size(), 1), {0}, float64});
    Question question{
        .topic = goal == Goal::labels ? Topic::label_sums : Topic::input_sums,
        .model = Model(carrier),
        .target_scales = class_weights(model_.options.class_weight, census_.class_sizes)};
    for (const auto field : {&ColumnStatistics::mean, &ColumnStatistics::deviation}) {
      for (const ColumnStatistics& target : census_.targets) {
        question.target_scales.push_back(target.*field);
      }
    }
    Answer total = survey_(question);
    model_.support.radius = std::sqrt(total.farthest);
    return {.gram = std::move(total.gram),
            .cross = std::move(total.cross),
            .rounding_error = total.totals.at(0)};
  }

 private:
  const Survey& survey_;
  const Census& census_;
  ModelData& model_;
};

Index sample_size(const Options& options, const Plan& plan) {
  const LayerShape shape = plan.shapes[0];
  const bool draws_on_rows = plan.components || options.n_components || is_radial(shape.activation);
  return draws_on_rows ? std::max<Index>(8192, 2 * shape.n_hidden) : probe_count(options);
}

}  // namespace

Fit fit_in_parts(const Context& context, const Survey& survey, const std::vector<Column>& columns,
                 const Labels& kind, const Options& options, bool inferred) {
  const Stopwatch stopwatch;
  validate(options);
  const ThreadScope threads(context);
  const Census census = take_census(survey, Topic::statistics, columns);
  const Index n_labeled = census.starts.back();
  require_labels(kind, options.task, n_labeled);
  const Plan plan = make_plan(options, census.n_rows, !inferred && n_labeled == census.n_rows);
  if (plan.route != (inferred ? Route::automatic : Route::supervised)) {
    fail<OptionError>("this method needs one graph over all rows, which do not meet in one memory");
  }
  Drawn drawn = draw_rows(survey, census, columns, kind, sample_size(options, plan), options.seed);

  Summary summary;
  const Job job{context, options, summary};
  const auto model =
      std::make_shared<ModelData>(blank_model(job, drawn.labels, census.n_rows, n_labeled));
  const auto statistics = [&](bool roots) {
    return roots ? take_census(survey, Topic::root_statistics, columns).features : census.features;
  };
  model->input = fit_input_map(job, drawn.samples, drawn.labels.weights, plan.components,
                               {statistics, census.weight});
  const MappedRows rows(drawn.samples, model->input);
  model->support.center = mean_features(model->input, census, rows);

  // The classes are weighed by their sizes among all rows, not in the sample.
  Options unweighted = options;
  unweighted.class_weight = ClassWeight::none;
  const std::vector<double> by_class = class_weights(options.class_weight, census.class_sizes);
  for (std::size_t i = 0; i < drawn.labels.indices.size(); ++i) {
    drawn.labels.weights[i] *= by_class[drawn.labels.indices[i]];
  }
  SurveyedData whole(survey, census, *model);
  model->predictor =
      fit_supervised({context, unweighted, summary, &whole}, plan.shapes, rows.inputs(),
                     drawn.labels, inferred ? &drawn.certainty : nullptr)
          .predictor;
  describe(job, model->predictor);
  summary.seconds = stopwatch.seconds();
  return {Model(model), std::move(summary)};
}

}  // namespace ulmus

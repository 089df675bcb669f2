#include "outofcore/parts.hpp"

#include <memory>
#include <numeric>
#include <span>
#include <utility>

#include "core/class_weights.hpp"
#include "core/options.hpp"
#include "fit/finish.hpp"
#include "fit/fit_group.hpp"
#include "papers/methods.hpp"

namespace ulmus {
namespace {

StatisticsReply whole_statistics(const MapReduce& ask, bool of_roots) {
  Reply reply = ask({StatisticsRequest{of_roots}});
  auto* statistics = std::get_if<StatisticsReply>(&reply.body);
  if (statistics == nullptr) fail("there are no rows");
  return std::move(*statistics);
}

Index total_labeled(const StatisticsReply& statistics) {
  return std::reduce(statistics.n_labeled.begin(), statistics.n_labeled.end());
}

// Labelled rows, drawn as a fit in memory draws its validation rows.
RowsReply draw_rows(const MapReduce& ask, const StatisticsReply& statistics, Index count,
                    std::uint64_t seed) {
  RowsRequest request{Random(seed, Stream::samples).sample(total_labeled(statistics), count)};
  std::exclusive_scan(statistics.n_labeled.begin(), statistics.n_labeled.end(),
                      std::back_inserter(request.first_ranks), Index{0});
  RowsReply drawn = std::get<RowsReply>(ask({request}).body);
  if (drawn.cells.rows() != std::ssize(request.ranks)) fail("the rows changed during the fit");
  return drawn;
}

// Gets its sums from the parts. They also tell it the radius of the model's support.
class DataInParts final : public WholeData {
 public:
  DataInParts(const MapReduce& ask, const StatisticsReply& statistics, const MappedRows& sample,
              ClassWeight weighting)
      : ask_(ask),
        statistics_(statistics),
        group_{sample.map(), {}, Support{sample.mean_features()}},
        weighting_(weighting) {}

  const Support& support() const { return group_.support; }

  Index rows() const override { return total_labeled(statistics_); }
  double total_weight() const override { return statistics_.weight; }
  std::span<const ColumnStatistics> target_statistics() const override {
    return statistics_.values;
  }

  NormalEquations sums(const HiddenLayer& layer, Goal goal, bool float64) override {
    group_.predictor.terms =
        averaged_networks({{layer, Matrix<double>(layer.size(), 1), {0}, float64}});
    const auto layer_model = std::make_shared<ModelData>();
    layer_model->groups.push_back(group_);
    const SumsRequest request{.model = Model(layer_model),
                              .goal = goal,
                              .class_weights = class_weights(weighting_, statistics_.class_sizes),
                              .values = statistics_.values};
    SumsReply total = std::get<SumsReply>(ask_({request}).body);
    group_.support.radius = total.farthest;
    return std::move(total.sums);
  }

 private:
  const MapReduce& ask_;
  const StatisticsReply& statistics_;
  GroupModel group_;
  ClassWeight weighting_;
};

void require_sums_suffice(const Options& options) {
  if (!is_plain(options.method)) {
    fail({.code = MessageCode::needs_all_rows,
          .cause = phrase("this method needs its rows in one memory")});
  }
  if (!options.layers.empty()) {
    fail({.code = MessageCode::needs_all_rows,
          .cause = phrase("{} needs all rows in one memory", option("layers"))});
  }
}

Index sample_size(const Options& options, const LayerShape& shape) {
  const bool draws_on_rows = options.n_components || is_radial(shape.activation);
  return draws_on_rows ? std::max<Index>(8192, 2 * shape.n_hidden) : validation_size(options);
}

}  // namespace

Fit fit_in_parts(const Context& context, const MapReduce& ask, const std::vector<Column>& columns,
                 const Labels& kind, const Options& options) {
  validate(options);
  require_sums_suffice(options);
  Call call(context, options);
  const Job& job = call.job();
  const StatisticsReply statistics = whole_statistics(ask, false);
  const Targets no_rows = targets_of(kind, options.task, 0);
  require_labels(no_rows, total_labeled(statistics));
  const Elm elm = named_elm(options);
  ModelData model = start_model(job, no_rows, statistics.n_rows, total_labeled(statistics));

  RowsReply drawn = draw_rows(ask, statistics, sample_size(options, elm.shapes[0]), options.seed);
  const Samples sample(std::as_const(drawn.cells).view(), columns);
  const auto features = [&](bool of_roots) {
    return of_roots ? whole_statistics(ask, true).features : statistics.features;
  };
  const InputMap map =
      fit_input_map(job, sample, drawn.targets.weights, {}, {features, statistics.weight});
  const MappedRows rows(sample, map);

  // The classes are weighed by their sizes among all rows, not in the sample.
  weigh_classes(class_weights(options.class_weight, statistics.class_sizes), drawn.targets);
  Options unweighted = options;
  unweighted.class_weight = ClassWeight::none;
  DataInParts whole(ask, statistics, rows, options.class_weight);
  auto [predictor, results] =
      fit_elm({context, unweighted, job.summary}, elm, {rows.inputs(), &whole}, drawn.targets);
  model.groups.push_back(group_model(job, rows, std::move(predictor)));
  model.groups[0].support = whole.support();
  return {finish_model(job, std::move(model), sample, std::array{&rows}, {drawn.targets},
                       std::move(results))
              .model,
          call.finish()};
}

}  // namespace ulmus

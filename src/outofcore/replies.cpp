// One part's side of parts.hpp.
#include <vector>

#include "core/arrays.hpp"
#include "core/class_weights.hpp"
#include "learners/elm/target_rows.hpp"
#include "model/model_data.hpp"
#include "outofcore/parts.hpp"

namespace ulmus {
namespace {

StatisticsReply part_statistics(const RowSource& features, const Targets& targets) {
  StatisticsReply reply{.n_rows = features.rows(),
                        .weight = targets.weights.empty() ? static_cast<double>(features.rows())
                                                          : sum(targets.weights),
                        .n_labeled = {std::ssize(labeled_rows(targets))},
                        .features = column_statistics(features, targets.weights)};
  match(
      targets.kind,
      [&](const ClassTargets& /*classes*/) { reply.class_sizes = class_sizes(targets); },
      [&](const ValueTargets& given) {
        reply.values = column_statistics(MatrixRows<double>(given.values), targets.weights);
      });
  return reply;
}

RowsReply part_rows(const RowsRequest& request, const Part& part, const Targets& targets,
                    const EncodedRows& encoded, Index n_columns) {
  const std::vector<Index> labeled = labeled_rows(targets);
  std::vector<Index> rows;
  for (const Index rank : request.ranks) {
    const Index place = rank - request.first_ranks.at(part.number);
    if (place >= 0 && place < std::ssize(labeled)) rows.push_back(labeled[place]);
  }
  RowsReply reply{Matrix<double>(std::ssize(rows), n_columns), take(targets, rows)};
  reply.targets.weights.resize(rows.size(), 1);
  for (Index i = 0; i < std::ssize(rows); ++i) encoded.read_cells(rows[i], reply.cells.row(i));
  return reply;
}

NormalEquations label_sums(const Context& context, const SumsRequest& request,
                           const Network& network, const RowSource& inputs, const Targets& all) {
  const std::vector<Index> labeled = labeled_rows(all);
  if (labeled.empty()) return {};
  Targets targets = take(all, labeled);
  weigh_classes(request.class_weights, targets);
  return accumulate(context,
                    {network.layer, SelectedRows(inputs, labeled),
                     TargetRows(targets, request.values), targets.weights},
                    network.float64);
}

SumsReply part_sums(const Context& context, const SumsRequest& request, const Samples& samples,
                    const Targets& targets) {
  const GroupModel& model = request.model.value().data().groups[0];
  const Network& network = *model.predictor.bodies<Network>().at(0);
  const MappedRows rows(samples, model.input);
  return {request.goal == Goal::labels
              ? label_sums(context, request, network, rows.inputs(), targets)
              : accumulate(context, {network.layer, rows.inputs(), rows.inputs(), targets.weights},
                           network.float64),
          farthest_distance(rows.features(), model.support.center)};
}

}  // namespace

Reply reply_of(const Context& context, const Request& request, const std::vector<Column>& columns,
               const Part& part) {
  const ThreadScope threads(context);
  const Targets targets = targets_of(part.labels, part.task, part.samples.rows());
  if (std::ranges::count(targets.weights, 0) > 0) fail("every row needs a weight above zero");
  const EncodedRows encoded(part.samples, columns);
  return match(
      request.body,
      [&](const StatisticsRequest& body) {
        return Reply{body.of_roots ? part_statistics(RootRows(encoded), targets)
                                   : part_statistics(encoded, targets)};
      },
      [&](const RowsRequest& body) {
        return Reply{part_rows(body, part, targets, encoded, std::ssize(columns))};
      },
      [&](const SumsRequest& body) {
        return Reply{part_sums(context, body, part.samples, targets)};
      });
}

}  // namespace ulmus

// What a fit in parts asks of each part, and what the part replies. Replies add up.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/targets.hpp"
#include "learners/elm/whole_data.hpp"
#include "outofcore/part_schema.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

// Of the encoded columns, or of their square roots.
struct StatisticsRequest {
  bool of_roots = false;
};

struct StatisticsReply {
  Index n_rows = 0;
  double weight = 0;
  std::vector<Index> n_labeled{};  // For each part.
  std::vector<double> class_sizes{};
  std::vector<ColumnStatistics> features{};
  std::vector<ColumnStatistics> values{};  // Of a regression's targets.
};

// Some labelled rows, by their ranks among those of all parts.
struct RowsRequest {
  std::vector<Index> ranks{};
  std::vector<Index> first_ranks{};  // For each part.
};

struct RowsReply {
  Matrix<double> cells{};  // As Samples with the columns of all parts would hold them.
  Targets targets{};
};

// The normal equations of a layer.
struct SumsRequest {
  // Has the input map, the support's centre, and one network with the layer and precision to use.
  std::optional<Model> model{};
  Goal goal = Goal::labels;
  std::vector<double> class_weights{};
  std::vector<ColumnStatistics> values{};
};

struct SumsReply {
  NormalEquations sums{};  // Empty if no row has a label.
  double farthest = 0;     // From the support's centre.
};

struct Request {
  std::variant<StatisticsRequest, RowsRequest, SumsRequest> body{};
};

// Starts as the reply of no part at all.
struct Reply {
  std::variant<std::monostate, StatisticsReply, RowsReply, SumsReply> body{};
};

// Adds the reply of later parts to the same request.
ULMUS_API void merge(const Reply& later, Reply& total);

// A Request, a Reply or a PartSchema, on its way between processes of one release.
template <class Body>
ULMUS_API std::vector<std::uint8_t> serialize(const Body& body);
template <class Body>
ULMUS_API Body deserialize(std::span<const std::uint8_t> bytes);

}  // namespace ulmus

// Schemas, requests and replies as CBOR.

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/messages.hpp"
#include "outofcore/requests.hpp"

namespace ulmus {
namespace {

template <class Bytes>
nlohmann::json binary_of(const Bytes& bytes) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return nlohmann::json::binary({first, first + bytes.size()});
}

// The alternative at `index` of a variant, from position I on.
template <std::size_t I = 0, class Variant>
void read_alternative(std::size_t index, const nlohmann::json& json, Variant& variant) {
  if constexpr (I < std::variant_size_v<Variant>) {
    if constexpr (!std::is_same_v<std::variant_alternative_t<I, Variant>, std::monostate>) {
      if (index == I) json.get_to(variant.template emplace<I>());
    }
    read_alternative<I + 1>(index, json, variant);
  }
}

}  // namespace

// nlohmann finds these by the types of their arguments.

void to_json(nlohmann::json& json, const Matrix<double>& matrix) {
  json = {matrix.rows(), matrix.cols(), binary_of(std::as_bytes(matrix.flat()))};
}

void from_json(const nlohmann::json& json, Matrix<double>& matrix) {
  matrix = Matrix<double>(json.at(0), json.at(1));
  const auto bytes = std::as_bytes(std::span(json.at(2).get_binary()));
  if (bytes.size() != matrix.flat().size_bytes()) fail("a matrix in a message has the wrong size");
  std::ranges::copy(bytes, std::as_writable_bytes(matrix.flat()).begin());
}

void to_json(nlohmann::json& json, const std::optional<Model>& model) {
  json = binary_of(model.value().to_bytes());
}

void from_json(const nlohmann::json& json, std::optional<Model>& model) {
  model = Model::load(std::as_bytes(std::span(json.get_binary())));
}

template <class... Alternatives>
void to_json(nlohmann::json& json, const std::variant<Alternatives...>& variant) {
  json["index"] = variant.index();
  match(
      variant, [](std::monostate /*none*/) {}, [&](const auto& value) { json["value"] = value; });
}

template <class... Alternatives>
void from_json(const nlohmann::json& json, std::variant<Alternatives...>& variant) {
  variant = {};
  if (json.contains("value")) read_alternative(json.at("index"), json.at("value"), variant);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, name, kind, categories, missing, day_first, unit,
                                   is_past, minutes_first)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartSchema, columns, is_filled, cells_per_row, n_rows, n_labeled,
                                   class_sizes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnStatistics, weight, zero_weight, mean, deviation, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NormalEquations, gram, cross, hidden_sum, rounding_error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClassTargets, names, type, indices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueTargets, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TagTargets, values, names, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Targets, kind, weights, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StatisticsRequest, of_roots)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StatisticsReply, n_rows, weight, n_labeled, class_sizes,
                                   features, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowsRequest, ranks, first_ranks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowsReply, cells, targets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SumsRequest, model, goal, class_weights, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SumsReply, sums, farthest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, body)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, body)

template <class Body>
std::vector<std::uint8_t> serialize(const Body& body) {
  return nlohmann::json::to_cbor(body);
}

template <class Body>
Body deserialize(std::span<const std::uint8_t> bytes) {
  return nlohmann::json::from_cbor(bytes.begin(), bytes.end()).get<Body>();
}

template ULMUS_API std::vector<std::uint8_t> serialize(const Request&);
template ULMUS_API std::vector<std::uint8_t> serialize(const Reply&);
template ULMUS_API std::vector<std::uint8_t> serialize(const PartSchema&);
template ULMUS_API Request deserialize(std::span<const std::uint8_t>);
template ULMUS_API Reply deserialize(std::span<const std::uint8_t>);
template ULMUS_API PartSchema deserialize(std::span<const std::uint8_t>);

}  // namespace ulmus

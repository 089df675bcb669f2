// The model file. docs/model-format.md describes it.
#include <stdexcept>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "model/safetensors.hpp"
#include "model/stored_names.hpp"
#include "model/stored_parts.hpp"
#include "schema/columns/categories.hpp"

namespace ulmus {
namespace {

template <class Enum>
Enum enumerator(const Json& name) {
  const std::optional<Enum> value = stored_value<Enum>(name.get<std::string>());
  if (!value) fail_damaged_model("it uses the unknown name " + shown(name.get<std::string>()));
  return *value;
}

// Format 1 calls both an RBF's gamma and the softmax's inverse temperature "sharpness".
Json write_layer(const HiddenLayer& layer, const std::string& prefix, TensorWriter& file) {
  file.add(prefix + ".weights", layer.weights);
  file.add(prefix + ".bias", layer.bias);
  return {{"activation", stored_name(layer.activation)}, {"sharpness", layer.gamma}};
}

HiddenLayer read_layer(const Json& entry, const std::string& prefix, Index n_inputs,
                       const TensorReader& file) {
  HiddenLayer layer{enumerator<Activation>(entry.at("activation")),
                    file.matrix<float>(prefix + ".weights", n_inputs)};
  layer.bias = file.vector(prefix + ".bias", layer.size());
  layer.gamma = entry.at("sharpness");
  return layer;
}

void write_input(const InputMap& input, const std::set<std::string>& common, Json& model,
                 TensorWriter& file) {
  const auto stored_category = [&](const std::string& name) {
    return common.contains(name) ? name : hashed_category(name);
  };
  for (const Column& column : input.columns) {
    Json& entry = model["columns"].emplace_back(
        Json{{"name", column.name}, {"kind", stored_name(column.kind)}});
    if (column.kind == ColumnKind::category)
      entry["categories"] = transformed(column.categories, stored_category);
    if (column.kind == ColumnKind::date) entry["day_first"] = column.day_first;
    if (column.is_past) entry["past"] = true;
    if (column.minutes_first) entry["minutes_first"] = true;
    if (!column.missing.empty()) entry["missing"] = column.missing;
    if (!column.unit.empty()) entry["unit"] = column.unit;
    if (has_content(column))
      write_content_map(column, fmt::format("ngrams.{}", &column - input.columns.data()), entry,
                        file);
  }
  model["roots"] = input.takes_roots;
  model["unit_norm"] = input.scaling.unit_norm;
  file.add("scaling.fill", input.scaling.fill);
  file.add("scaling.offset", input.scaling.offset);
  file.add("scaling.factor", input.scaling.factor);
  if (input.tabular) model["table"] = write_tabular_map(*input.tabular, file);
  if (!input.projection) return;
  file.add("projection.directions", input.projection->directions);
  file.add("projection.offset", input.projection->offset);
}

InputMap read_input(const Json& model, const TensorReader& file) {
  InputMap input{.takes_roots = model.at("roots")};
  for (const Json& entry : model.at("columns")) {
    input.columns.push_back({entry.at("name"), enumerator<ColumnKind>(entry.at("kind")),
                             entry.value("categories", std::vector<std::string>()),
                             entry.value("missing", std::vector<std::string>()),
                             entry.value("day_first", false), entry.value("unit", "")});
    Column& column = input.columns.back();
    column.is_past = entry.value("past", false);
    column.minutes_first = entry.value("minutes_first", false);
    if (has_content(column))
      read_content_map(entry, fmt::format("ngrams.{}", input.columns.size() - 1), file, column);
  }
  const Index n = std::ssize(proportion_mask(input.columns));
  input.scaling = {file.vector("scaling.fill", n), file.vector("scaling.offset", n),
                   file.vector("scaling.factor", n), model.at("unit_norm")};
  if (model.contains("table")) {
    input.tabular =
        read_tabular_map(model.at("table"), count_features(input.columns, Categories::coded), file);
  } else if (file.has("projection.directions")) {
    Projection& projection = input.projection.emplace();
    projection.directions = file.matrix<float>("projection.directions", n);
    projection.offset = file.vector("projection.offset", projection.directions.cols());
  }
  return input;
}

void write_lower_layers(const std::vector<LowerLayer>& layers, Json& model, TensorWriter& file) {
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const std::string prefix = fmt::format("layer.{}", k);
    model["layers"].emplace_back(write_layer(layers[k].hidden, prefix, file))["factor"] =
        layers[k].factor;
    file.add(prefix + ".mean", layers[k].mean);
  }
}

std::vector<LowerLayer> read_lower_layers(const Json& model, Index n_inputs,
                                          const TensorReader& file) {
  std::vector<LowerLayer> layers;
  for (const Json& entry : model.value("layers", Json::array())) {
    const std::string prefix = fmt::format("layer.{}", layers.size());
    LowerLayer& layer = layers.emplace_back();
    layer.hidden = read_layer(entry, prefix, n_inputs, file);
    n_inputs = layer.hidden.size();
    layer.mean = file.vector(prefix + ".mean", n_inputs);
    layer.factor = entry.at("factor");
  }
  return layers;
}

void write_predictor(const Predictor& predictor, Json& model, TensorWriter& file) {
  write_lower_layers(predictor.layers, model, file);
  model["networks"] = Json::array();
  const auto networks = predictor.bodies<Network>();
  if (!networks.empty() && networks.size() < predictor.terms.size())
    throw std::logic_error("the format has no place for networks beside other terms");
  if (networks.empty()) model["terms"] = write_terms(predictor.terms, file);
  for (std::size_t k = 0; k < networks.size(); ++k) {
    const Network& network = *networks[k];
    const std::string prefix = fmt::format("network.{}", k);
    model["networks"].emplace_back(write_layer(network.layer, prefix, file))["float64"] =
        network.float64;
    file.add(prefix + ".output", network.output);
    file.add(prefix + ".output_bias", network.output_bias);
  }
  if (predictor.encoder) model["encoder"] = write_layer(*predictor.encoder, "encoder", file);
  model["votes"] = predictor.votes;
  model["sharpness"] = predictor.inverse_temperature;
  if (predictor.c) model["C"] = number_text(*predictor.c);  // JSON has no infinity.
}

Predictor read_predictor(const Json& model, Index n_inputs, const TensorReader& file) {
  Predictor predictor{.votes = model.at("votes"), .inverse_temperature = model.at("sharpness")};
  predictor.layers = read_lower_layers(model, n_inputs, file);
  const Index n_passed =
      predictor.layers.empty() ? n_inputs : predictor.layers.back().hidden.size();
  std::vector<Network> networks;
  for (const Json& entry : model.at("networks")) {
    const std::string prefix = fmt::format("network.{}", networks.size());
    Network& network = networks.emplace_back();
    network.layer = read_layer(entry, prefix, n_passed, file);
    network.output = file.matrix<double>(prefix + ".output", network.layer.size());
    network.output_bias = file.vector(prefix + ".output_bias", network.output.cols());
    network.float64 = entry.at("float64");
    if (network.output.cols() != networks[0].output.cols()) {
      fail_damaged_model("its networks differ in their outputs");
    }
  }
  if (model.contains("terms")) predictor.terms = read_terms(model.at("terms"), n_inputs, file);
  if (networks.empty() == predictor.terms.empty())
    fail_damaged_model("it has no network, or terms as well");
  if (!networks.empty()) predictor.terms = averaged_networks(std::move(networks));
  if (predictor.votes && predictor.bodies<Network>().empty())
    fail_damaged_model("only networks can vote");
  if (model.contains("encoder")) {
    predictor.encoder = read_layer(model.at("encoder"), "encoder", n_passed, file);
  }
  if (model.contains("C")) predictor.c = parse_double(model.at("C").get<std::string>());
  return predictor;
}

void write_group(const GroupModel& group, const std::set<std::string>& common, Json& model,
                 TensorWriter& file) {
  model["support_radius"] = group.support.radius;
  write_input(group.input, common, model, file);
  write_predictor(group.predictor, model, file);
  file.add("support.center", group.support.center);
}

GroupModel read_group(const Json& model, const TensorReader& file) {
  GroupModel group;
  group.input = read_input(model, file);
  group.predictor = read_predictor(model, group.input.n_inputs(), file);
  group.support.center = file.vector("support.center", std::ssize(group.input.scaling.factor));
  group.support.radius = model.at("support_radius");
  return group;
}

// The first group is at the top level of the file, and the others under "groups".
void write_groups(const ModelData& model, Json& description, TensorWriter& file) {
  write_group(model.groups[0], model.common_categories, description, file);
  if (model.groups.size() == 1) return;
  file.add("fusion.weights", model.group_weights);
  file.add("fusion.bias", model.group_bias);
  for (std::size_t k = 1; k < model.groups.size(); ++k) {
    file.set_prefix(fmt::format("group.{}.", k));
    write_group(model.groups[k], model.common_categories, description["groups"].emplace_back(),
                file);
  }
}

void read_groups(const Json& description, const TensorReader& file, ModelData& model) {
  std::vector<GroupModel>& groups = model.groups;
  groups.push_back(read_group(description, file));
  for (const Json& entry : description.value("groups", Json::array())) {
    groups.push_back(read_group(entry, file.within(fmt::format("group.{}.", groups.size()))));
    if (groups.back().input.columns.size() != groups[0].input.columns.size() ||
        groups.back().predictor.n_outputs() != groups[0].predictor.n_outputs()) {
      fail_damaged_model("its groups differ in their columns or outputs");
    }
  }
  model.columns = joined_columns(groups);
  for (const Column& column : model.columns)
    model.common_categories.insert(column.categories.begin(), column.categories.end());
  if (groups.size() == 1) return;
  model.group_weights = file.vector("fusion.weights", std::ssize(groups));
  model.group_bias = file.vector("fusion.bias", groups[0].predictor.n_outputs());
}

// Checks every size, so that the result is safe to predict with whatever the bytes were.
ModelData read_model(const TensorReader& file) {
  const Index version = parse_index(file.text("format_version")).value_or(0);
  if (version > model_format_version) {
    fail("the model is in format {}, which is newer than this Ulmus reads ({}); upgrade Ulmus",
         version, model_format_version);
  }
  const Json model = parse_shallow_json(file.text("model"));
  ModelData data;
  data.format_version = static_cast<int>(version);
  read_groups(model, file, data);
  model.at("classes").get_to(data.classes);
  data.label_type = enumerator<LabelType>(model.at("label_type"));
  data.target_name = model.at("target");
  data.n_samples = stored_count(model.at("n_samples"));
  data.n_labeled = stored_count(model.at("n_labeled"));
  data.is_clustering = model.value("clusters", false) && !data.classes.empty();
  data.options = stored_options(model.at("options"));
  data.options.task = data.classes.empty() ? Task::regress : Task::classify;
  if (file.has("tags.thresholds")) data.options.task = Task::multilabel;
  if (data.options.task != Task::regress &&
      std::ssize(data.classes) != data.groups[0].predictor.n_outputs()) {
    fail_damaged_model("its classes do not match its outputs");
  }
  read_trust(model, file, data);
  return data;
}

std::string model_bytes(const ModelData& model) {
  require_predictor(model);
  TensorWriter file;
  Json description{{"classes", model.classes},
                   {"label_type", stored_name(model.label_type)},
                   {"target", model.target_name},
                   {"n_samples", model.n_samples},
                   {"n_labeled", model.n_labeled}};
  if (model.is_clustering) description["clusters"] = true;
  description["options"] = store_options(model.options);
  write_trust(model, description, file);
  write_groups(model, description, file);
  file.set("format_version", std::to_string(model_format_version));
  try {
    file.set("model", description.dump());
  } catch (const Json::exception&) {
    fail("the name of a class, column or category is not UTF-8");
  }
  return file.bytes();
}

}  // namespace

Model Model::load(const std::filesystem::path& path) {
  return in_file(path.string(), [&] {
    const std::string bytes = read_file(path);
    return load(std::as_bytes(std::span(bytes)));
  });
}

Model Model::load(std::span<const std::byte> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  try {
    return Model(std::make_shared<const ModelData>(read_model(TensorReader(text))));
  } catch (const Json::exception& error) {
    fail_damaged_model(printable(error.what()));
  }
}

void Model::save(const std::filesystem::path& path) const { write_file(path, model_bytes(*data_)); }

std::vector<std::byte> Model::to_bytes() const {
  const std::string text = model_bytes(*data_);
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace ulmus

#include <thread>

#include "core/text.hpp"
#include "model/safetensors.hpp"
#include "model/stored_parts.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

Model small_model(const Options& options) {
  const Blobs data = blobs(30, 4, 12);
  return fit({}, data.x, data.labels, options).model;
}

TEST(ModelFile, KeepsEveryKindOfModelExactly) {
  const Dense x = noise(20, 4, 7);
  for (const Options& options :
       {Options{},
        {.n_components = 2},
        {.method = Method::selm},
        {.method = Method::kelm},
        {.method = Method::pelm, .n_hidden = 5, .layers = {6, 3}},
        {.method = Method::elm, .activation = Activation::rbf, .C = {infinity}},
        {.method = Method::pelm,
        .n_hidden = 5,
        .scale = Scale::unit_norm,
        .ensemble = Ensemble::voting}}) {
    const Model model = small_model(options);
    const Model loaded = Model::load(model.to_bytes());
    EXPECT_EQ(loaded.predict_proba(x), model.predict_proba(x));
    EXPECT_EQ(loaded.options(), options);
    EXPECT_EQ(loaded.to_bytes(), model.to_bytes());
  }
}

TEST(ModelFile, RecordsEveryValueOfEveryOption) {
  EXPECT_EQ(store_options({}).size(), option_fields().size());
  for (const OptionField& field : option_fields()) {
    std::vector<std::string_view> values = split(field.values, '|');
    if (values.size() == 1)
      values = {field.values.empty() ? "true" : field.values == "N" ? "7" : "0.3"};
    if (field.name == "class_prior") values = {"uniform", "a,b=2,c=0.1"};
    if (field.name == "C") values = {"0.1,inf"};
    if (field.name == "layers") values = {"7", "7,3"};
    for (const std::string_view value : values) {
      Options options;
      field.set(options, value);
      EXPECT_EQ(stored_options(store_options(options)), options) << field.name << " " << value;
    }
  }
}

TEST(ModelFile, OpensWhateverItsOptionsAreCalled) {
  const Model model = small_model({.method = Method::pelm, .n_hidden = 5, .seed = 3});
  const std::vector<std::byte> bytes = model.to_bytes();
  std::string file(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  for (const std::string word : {"smoothness", "pelm", "task"})
    file.replace(file.find(word), 4, "zzzz");
  file = with_checksum(file);
  const Model loaded = Model::load(std::as_bytes(std::span(file)));
  EXPECT_EQ(loaded.predict_proba(noise(9, 4)), model.predict_proba(noise(9, 4)));
  EXPECT_EQ(loaded.options(), (Options{.n_hidden = 5, .seed = 3}));
}

TEST(ModelFile, RefusesAnyChangedByteAndAnyShorterFile) {
  const std::vector<std::byte> whole = small_model({.n_hidden = 3}).to_bytes();
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::vector<std::byte> changed = whole;
    changed[i] ^= std::byte{0x20};
    ASSERT_THROW(Model::load(changed), Error) << i;
    ASSERT_THROW(Model::load(std::span(whole).first(i)), Error) << i;
  }
}

TEST(ModelFile, RefusesATreeThatLeadsNowhere) {
  const auto error_for = [](TreeNode root) {
    const Term term{.bias = {0}, .body = Trees{{0}, {root, {}, {}}, Matrix<float>(1, 1)}};
    TensorWriter file;
    const Json entries = write_terms({term}, file);
    const std::string bytes = file.bytes();
    return error_of([&] { read_terms(entries, 2, TensorReader(bytes)); });
  };
  EXPECT_EQ(error_for({1, 0, 1}), "");
  // An input that does not exist, a cycle, a child past the end, and a leaf without a value.
  for (const TreeNode root : {TreeNode{2, 0, 1}, {1, 0, 0}, {1, 0, 2}, {TreeNode::leaf, 0, 1}})
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "term.0.nodes", error_for(root));
}

TEST(ModelFile, SaysWhenTheFormatIsNewer) {
  TensorWriter file;
  file.set("format_version", "4");
  const std::string bytes = file.bytes();
  EXPECT_ERROR(Model::load(std::as_bytes(std::span(bytes))), "format 4, which is newer");
}

TEST(ModelFile, RefusesDeepNestingButNotBracketsInAName) {
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  TensorWriter file;
  file.set("format_version", "1");
  file.set("model", R"({"roots":false,"columns":[{"name":"\\","categories":)" + deep + "}]}");
  const std::string bytes = file.bytes();
  EXPECT_ERROR(Model::load(std::as_bytes(std::span(bytes))), "nested too deeply");
  const std::string name = '"' + std::string(99, '[');
  EXPECT_EQ(parse_shallow_json(Json(name).dump()), name);
}

TEST(ModelFile, RefusesASizeThatIsNoCount) {
  EXPECT_EQ(stored_count(Json::parse("12")), 12);
  for (const char* text : {"1e108", "-1", "18446744073709551615", "\"1\""})
    EXPECT_ERROR(stored_count(Json::parse(text)), "no count");
}

TEST(Model, PredictsTheSameFromManyThreadsAtOnce) {
  const Model model = small_model({});
  const Dense x = noise(1500, 4);
  std::vector<Dense> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Dense& result : results) {
      threads.emplace_back([&] { result = model.predict_proba(x, {.threads = 1}); });
    }
  }
  for (const Dense& result : results) EXPECT_LT(gap(result, model.predict_proba(x)), 1e-12);
}

}  // namespace
}  // namespace ulmus

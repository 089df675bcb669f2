// Each option's name, range and help text. Its default is in the Options struct.
#include <fmt/ranges.h>

#include <utility>

#include "core/class_sizes.hpp"
#include "core/messages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

// How values of one type are written, and which of them are in range.
template <class T>
struct Format {
  std::string placeholder;
  std::string expected;
  std::function<std::optional<T>(std::string_view)> parse;
  std::function<std::string(const T&)> print;
};

template <class Enum>
Format<Enum> choice() {
  const std::string all = fmt::format("{}", fmt::join(names(Enum{}), "|"));
  return {all, "one of " + all, named<Enum>,
          [](Enum value) { return std::string(name_of(value)); }};
}

template <class T>
Format<T> whole_number(Index min, Index max) {
  return {"N", fmt::format("a whole number from {} to {}", min, max),
          [=](std::string_view text) -> std::optional<T> {
            const auto value = parse_index(text);
            if (!value || *value < min || *value > max) return std::nullopt;
            return static_cast<T>(*value);
          },
          [](T value) { return std::to_string(value); }};
}

Format<Index> count() { return whole_number<Index>(1, 1'000'000); }

Format<double> number(std::string expected, bool (*in_range)(double)) {
  return {"X", std::move(expected),
          [=](std::string_view text) {
            const auto value = parse_double(trimmed(text));
            return value && in_range(*value) ? value : std::nullopt;
          },
          number_text};
}

Format<bool> toggle() {
  return {"", "true or false",
          [](std::string_view text) -> std::optional<bool> {
            if (text != "true" && text != "false") return std::nullopt;
            return text == "true";
          },
          [](bool value) { return value ? "true" : "false"; }};
}

template <class T>
Format<std::optional<T>> or_auto(const Format<T>& inner) {
  using Value = std::optional<T>;
  return {inner.placeholder, inner.expected,
          [=](std::string_view text) -> std::optional<Value> {
            if (text == "auto") return std::make_optional(Value());
            const Value value = inner.parse(text);
            return value ? std::make_optional(value) : std::nullopt;
          },
          [=](const Value& value) { return value ? inner.print(*value) : "auto"; }};
}

template <class T>
Format<std::vector<T>> list_of(const Format<T>& inner) {
  return {fmt::format("{0}[,{0}...]", inner.placeholder),
          inner.expected + ", or a comma-separated list of them",
          [=](std::string_view text) -> std::optional<std::vector<T>> {
            std::vector<T> values;
            if (text == "auto") return values;
            for (const std::string_view part : split(text, ',')) {
              const auto value = inner.parse(part);
              if (!value) return std::nullopt;
              values.push_back(*value);
            }
            return values;
          },
          [=](const std::vector<T>& values) {
            std::string text;
            for (const T value : values) text += (text.empty() ? "" : ",") + inner.print(value);
            return text.empty() ? "auto" : text;
          }};
}

Format<ClassSizes> sizes_by_name() {
  return {"uniform|NAME=SHARE,...",
          "uniform, or a positive share for each class, as in a=0.7,b=0.3", parse_class_sizes,
          class_sizes_text};
}

template <class T>
T option_value(std::string_view name, const Format<T>& format, std::string_view text) {
  std::optional<T> value = format.parse(text);
  if (!value)
    fail_option("{} is {}; it must be {}", option(std::string(name)), shown(text), format.expected);
  return *std::move(value);
}

template <class T>
OptionField field(std::string_view name, std::string_view section, T Options::*member,
                  const Format<T>& format, std::string_view help) {
  const auto set = [=](Options& options, std::string_view text) {
    options.*member = option_value(name, format, text);
  };
  const auto get = [=](const Options& options) { return format.print(options.*member); };
  return {name, section, format.placeholder, help, set, get};
}

// The switch that is on where Options::rescale_hidden is `value`.
OptionField rescaling_switch(std::string_view name, bool value, std::string_view help) {
  const auto set = [=](Options& options, std::string_view text) {
    const bool is_on = option_value(name, toggle(), text);
    if (options.rescale_hidden == !value) {
      refuse(is_on, "give {} or {}, not both", option("rescale_hidden"),
             option("no_rescale_hidden"));
    } else {
      options.rescale_hidden = is_on ? std::optional(value) : std::nullopt;
    }
  };
  const auto get = [=](const Options& options) {
    return toggle().print(options.rescale_hidden == value);
  };
  return {name, "Model", "", help, set, get};
}

std::vector<OptionField> make_fields() {
  const auto ridge = number("a positive number or inf", [](double x) { return x >= 1e-300; });
  const auto width = number("a positive number, from 1e-150 to 1e150",
                            [](double x) { return x >= 1e-150 && x <= 1e150; });
  const auto weight =
      number("a number that is 0 or more", [](double x) { return x >= 0 && x <= 1e100; });
  const auto share = number("at least 0 and below 1", [](double x) { return x >= 0 && x < 1; });
  return {
      field("method", "Model", &Options::method, choice<Method>(),
            "auto uses unlabelled rows too; elm is the plain network, pelm the pre-trained one, "
            "selm the semi-supervised one, kelm the kernel ELM"),
      field(
          "task", "Model", &Options::task, choice<Task>(),
          "Whether the target is a class, a quantity, or tags such as a|b, with none for no tags"),
      field("n_hidden", "Model", &Options::n_hidden, or_auto(count()),
            "Hidden neurons; for kelm, the most rows that get one"),
      field("layers", "Model", &Options::layers, list_of(count()),
            "Widths of autoencoder layers to stack under a pre-trained hidden layer"),
      field("activation", "Model", &Options::activation, or_auto(choice<Activation>()),
            "The neurons' function: sigmoid, unless the method is auto"),
      field("C", "Model", &Options::C, list_of(ridge),
            "Inverse of the ridge penalty; inf gives the minimum-norm solution. The best of a "
            "list is chosen by inner validation"),
      field("scale", "Model", &Options::scale, choice<Scale>(), "How features are scaled"),
      field("n_components", "Model", &Options::n_components, or_auto(count()),
            "Principal components to project the features on"),
      field("class_weight", "Model", &Options::class_weight, choice<ClassWeight>(),
            "W-ELM: balanced weights a row by 1 / its class's size; golden multiplies that by "
            "0.618 for classes above the mean size"),
      field("class_prior", "Model", &Options::class_prior, or_auto(sizes_by_name()),
            "The classes' sizes among all rows, if you know them"),
      field("ensemble", "Model", &Options::ensemble, choice<Ensemble>(),
            "voting (V-ELM) lets several networks vote; validated (EN-ELM) only their better half"),
      field("n_members", "Model", &Options::n_members, or_auto(whole_number<Index>(1, 1000)),
            "Networks that an ensemble draws: 7 for voting, 20 for validated"),
      field("pretrain", "Model", &Options::pretrain, toggle(),
            "Pre-train selm's hidden layer on all rows, as pelm does"),
      rescaling_switch(
          "rescale_hidden", true,
          "Give each pre-trained neuron's input a standard deviation of 2, so that wide layers "
          "keep improving; by default validation chooses"),
      rescaling_switch("no_rescale_hidden", false,
                       "Keep the pre-trained weights as the paper has them"),
      field("graph", "Graph", &Options::graph, or_auto(choice<GraphKind>()),
            "How rows are joined: l1 for selm, fused for auto"),
      field("n_neighbors", "Graph", &Options::n_neighbors, or_auto(count()),
            "Neighbours of each row: 10 in the knn and lle graphs, 7 in the fused one"),
      field("kernel_width", "Graph", &Options::kernel_width, or_auto(width),
            "Width of the neighbours' Gaussian weights, in scaled units: the median distance to "
            "the last neighbour. Also that of kelm's kernel, which validation chooses"),
      field("l1_alpha", "Graph", &Options::l1_alpha, share,
            "The l1 graph's penalty, as a share of the one that leaves no edge; 0 is the exact "
            "form"),
      field("l1_noise", "Graph", &Options::l1_noise, toggle(),
            "Let the l1 graph explain corrupted features as sparse noise"),
      field("l1_positive", "Graph", &Options::l1_positive, toggle(),
            "Keep the l1 graph's coefficients non-negative"),
      field("l1_candidates", "Graph", &Options::l1_candidates, or_auto(count()),
            "Code each row over this many nearest rows: all in the l1 graph, 30 in the fused one"),
      field("graph_weights", "Graph", &Options::graph_weights, choice<GraphWeights>(),
            "symmetric is (|A| + |A'|) / 2; raw keeps signed, directed weights"),
      field("formulation", "Graph", &Options::formulation, choice<Formulation>(),
            "How selm uses the graph: the paper's formula, the minimiser of its objective, or "
            "label propagation"),
      field("smoothness", "Graph", &Options::smoothness, list_of(weight),
            "Weight of the graph against the labels in selm (lambda). The best of a list is chosen "
            "by inner validation"),
      field("seed", "Run", &Options::seed,
            whole_number<std::uint64_t>(0, std::numeric_limits<Index>::max()),
            "Seed of every random draw"),
      field("precision", "Run", &Options::precision, choice<Precision>(),
            "auto uses float32 where that is faster and checked to be safe"),
  };
}

}  // namespace

std::span<const OptionField> option_fields() {
  static const std::vector<OptionField> fields = make_fields();
  return fields;
}

void set_option(Options& options, std::string_view name, std::string_view value) {
  const auto fields = option_fields();
  const auto found = std::ranges::find(fields, name, &OptionField::name);
  if (found == fields.end()) fail_option("there is no option called {}", shown(name));
  found->set(options, value);
}

}  // namespace ulmus

#include "core/capabilities.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "core/messages.hpp"

namespace ulmus {
namespace {

// In the order of Task.
constexpr std::array task_titles{"classes", "a regression", "tags"};

struct Capability {
  std::string_view name;
  Phrase subject;
  // For each task, why it is refused. Empty where it works.
  std::array<Phrase, task_titles.size()> refusals{};
};

const std::vector<Capability>& capabilities() {
  static const std::vector<Capability> table = [] {
    const auto flag = [](const char* name) { return phrase("{}", option(name)); };
    const Phrase works;
    const Phrase no_classes = phrase("it needs one class for each row");
    const Phrase use_share = phrase("use {}", option("labeled_share"));
    const Phrase use_random = phrase("use {}", option("random"));
    const Phrase use_probabilities =
        phrase("{} gives each one's probability", option("probabilities"));
    const Phrase use_objective = phrase("use {}", option("formulation", "objective"));
    return std::vector<Capability>{
        {"probabilities", flag("probabilities"), {works, phrase("a value has none"), works}},
        {"accept",
         flag("accept"),
         {works, phrase("use {}", option("interval")), use_probabilities}},
        {"interval",
         flag("interval"),
         {phrase("use {}", option("accept")), works, use_probabilities}},
        {"report",
         phrase("the report"),
         {works, works, phrase("its charts show one answer for each row")}},
        {"find", flag("find"), {works, phrase("a value is no class to be found"), works}},
        {"audit", flag("audit"), {works, use_random, use_random}},
        {"classes", flag("classes"), {works, phrase("a value has no name"), works}},
        {"class_weight", flag("class_weight"), {works, no_classes, no_classes}},
        {"class_prior", flag("class_prior"), {works, no_classes, no_classes}},
        {"labels_per_class", flag("labels_per_class"), {works, use_share, use_share}},
        {"propagate",
         phrase("{}", option("formulation", "propagate")),
         {works, use_objective, use_objective}},
        {"batches",
         phrase("a supervised fit in batches or partitions"),
         {works, works, phrase("their thresholds need the rows in one memory")}},
        {"plots", phrase("plotting"), {works, no_classes, no_classes}},
    };
  }();
  return table;
}

const Capability& capability_named(std::string_view name) {
  const auto found = std::ranges::find(capabilities(), name, &Capability::name);
  if (found == capabilities().end()) throw std::logic_error("unknown capability");
  return *found;
}

std::string as_markdown(const Phrase& words) {
  return to_text({.cause = words},
                 [](const OptionMention& mention) { return "`" + as_flag(mention) + "`"; });
}

}  // namespace

bool supports(Task task, std::string_view capability) {
  return capability_named(capability).refusals.at(static_cast<std::size_t>(task)).empty();
}

void require_support(Task task, std::string_view capability) {
  if (supports(task, capability)) return;
  const Capability& row = capability_named(capability);
  const auto column = static_cast<std::size_t>(task);
  Phrase cause = row.subject;
  cause.emplace_back(fmt::format(" does not work with {}: ", task_titles.at(column)));
  std::ranges::copy(row.refusals.at(column), std::back_inserter(cause));
  fail(plain_message(MessageCode::bad_option, std::move(cause)));
}

std::string capability_matrix() {
  std::string text = "| Works with |";
  for (const char* title : task_titles) text += fmt::format(" {} |", title);
  text += "\n|---|";
  for (std::size_t k = 0; k < task_titles.size(); ++k) text += "---|";
  for (const Capability& row : capabilities()) {
    text += fmt::format("\n| {} |", as_markdown(row.subject));
    for (const Phrase& refusal : row.refusals)
      text += refusal.empty() ? " Yes |" : fmt::format(" No: {} |", as_markdown(refusal));
  }
  return text + '\n';
}

}  // namespace ulmus

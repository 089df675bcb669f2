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
    const auto instead = [](std::string_view reason, const OptionMention& advice) {
      return phrase("{}; use {}", reason, advice);
    };
    const Phrase never_right = instead("a value is never exactly right", option("interval"));
    const Phrase no_sizes = phrase("values fall into no classes whose sizes could count");
    const OptionMention share = option("labeled_share");
    const Phrase no_winner =
        instead("it learns the class that wins each row on the graph, and only classes compete",
                option("formulation", "objective"));
    return std::vector<Capability>{
        {"probabilities", flag("probabilities"), {works, never_right, works}},
        {"accept", flag("accept"), {works, never_right, works}},
        {"interval",
         flag("interval"),
         {instead("classes have no order, so none lies between two others", option("accept")),
          works, instead("a row has a tag or lacks it, with nothing between", option("accept"))}},
        {"find", flag("find"), {works, phrase("values fall into no classes to be found"), works}},
        {"audit",
         flag("audit"),
         {works,
          instead(
              "it draws rows by their chance of being right, and a value is never exactly right",
              option("random")),
          works}},
        {"classes", flag("classes"), {works, phrase("a value has no name"), works}},
        {"class_weight",
         flag("class_weight"),
         {works, no_sizes,
          phrase("it weighs whole rows, and one row may have both a rare tag and a common one")}},
        {"class_prior",
         flag("class_prior"),
         {works, no_sizes,
          phrase("it shares out the rows among classes, and tags do not compete for a row")}},
        {"labels_per_class",
         flag("labels_per_class"),
         {works, instead("values fall into no classes to draw from", share),
          instead("a row counts for several tags, so no draw gives each the same number", share)}},
        {"propagate",
         phrase("{}", option("formulation", "propagate")),
         {works, no_winner, no_winner}},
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

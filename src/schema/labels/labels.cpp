#include "schema/labels/labels.hpp"

#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "schema/labels/misspellings.hpp"

namespace ulmus {
namespace {

LabelType type_of(const std::vector<std::string>& classes) {
  const auto all = [&](auto test) { return std::ranges::all_of(classes, test); };
  const auto is_number = [](const std::string& name) {
    const std::optional<double> value = parse_double(name);
    return value && std::isfinite(*value) && number_text(*value) == name;
  };
  if (all([](const std::string& name) { return name == "True" || name == "False"; })) {
    return LabelType::boolean;
  }
  const auto is_whole = [](const std::string& name) {
    return std::to_string(parse_index(name).value_or(0)) == name;
  };
  if (all(is_whole)) return LabelType::integer;
  return all(is_number) ? LabelType::real : LabelType::text;
}

// Zeros that only pad all fractions to one length, as in 0.25 and 0.50, are no part of a name.
void drop_padding_zeros(std::span<const std::string> known, std::vector<std::string>& classes) {
  std::set<std::size_t> lengths;
  for (const std::string& name : classes) {
    if (parse_double(name) && name.find('.') != std::string::npos)
      lengths.insert(name.size() - name.find('.'));
  }
  for (std::string& name : classes) {
    const std::string plain = canonical(name, '.');
    if (plain == name || std::ranges::count(known, name) > 0) continue;
    // Of one length, no two have the same value.
    if (lengths.size() == 1 ||
        (std::ranges::count(known, plain) > 0 && std::ranges::count(classes, plain) == 0)) {
      name = plain;
    }
  }
}

// Whether these sorted numbers count up from 0 or 1, as codes of classes do.
bool are_codes(const std::vector<std::string>& classes) {
  const std::optional<Index> first = parse_index(classes.front());
  return first && *first <= 1 && *first > -max_classes &&
         parse_index(classes.back()) == *first + std::ssize(classes) - 1;
}

void warn_of_joined_classes(const std::vector<std::string>& classes, Summary& summary) {
  std::set<std::string_view> seen;
  for (const std::string& name : classes) {
    for (const std::string_view part : split(name, tag_separator)) {
      if (part.empty() || seen.insert(trimmed(part)).second) continue;
      warn(summary, {},
           phrase("several classes have the part {}, as if they were tags", shown(trimmed(part))),
           {phrase("for tags, use {}", option("task", "multilabel"))});
      return;
    }
  }
}

void check_looks_like_classes(const Labels& labels, Summary& summary) {
  std::vector<Index> sizes(labels.classes.size());
  for (const std::int32_t index : labels.indices) {
    if (index != unlabeled) ++sizes[index];
  }
  warn_of_misspelt_classes(labels.classes, sizes, summary);
  warn_of_joined_classes(labels.classes, summary);
  const Index n_labeled = labels.rows() - std::ranges::count(labels.indices, unlabeled);
  const Index n_classes = std::ssize(sizes);
  const Phrase regress = phrase("for a quantity use {}", option("task", "regress"));
  const Phrase rename = phrase("name the column of classes with {}", option("target"));
  if (labels.type == LabelType::real && n_classes > 10 && 4 * n_classes > n_labeled) {
    fail(phrase("the target has {} different values in {} labelled rows, like a quantity",
                n_classes, n_labeled),
         {phrase("use {}", option("task", "regress")), rename,
          phrase("if there is none, learn from a labelled file with {}", option("learn_from"))});
  }
  const bool is_full = n_labeled == labels.rows();
  const bool numeric = labels.type == LabelType::real || labels.type == LabelType::integer;
  if ((is_full && n_classes > 20 && 2 * n_classes > n_labeled) ||
      (numeric && n_classes > 10 && 20 * n_classes > n_labeled && !are_codes(labels.classes))) {
    warn(summary, {},
         phrase("the target has {} classes in {} {}rows", n_classes, n_labeled,
                is_full ? "" : "labelled "),
         numeric ? std::vector<Phrase>{regress, rename} : std::vector<Phrase>{rename});
  }
  // A lone class such as - looks like a marker. Beside a + it is a sign.
  const auto is_sign = [](const std::string& name) {
    return name.find_first_not_of("-.?_*/+") == std::string::npos || spelling_key(name) == "n.a";
  };
  const bool has_lone_sign = std::ranges::count_if(labels.classes, is_sign) == 1;
  for (Index k = 0; k < n_classes && n_classes >= 3; ++k) {
    const std::string& name = labels.classes[k];
    const bool lone_negative = name == "-1" && k == 0 && n_classes > 3;
    const bool has_most_rows =
        (name == "-1" || name == "0" || is_missing(name)) && 2 * sizes[k] > n_labeled;
    if ((has_lone_sign && is_sign(name)) || (is_full && (lone_negative || has_most_rows))) {
      warn(summary, {}, phrase("the class {} has {} of the {} rows", name, sizes[k], labels.rows()),
           {phrase("if it means \"no label\", use {}", option("unlabeled", name))});
    }
  }
}

}  // namespace

std::vector<Index> usual_spellings(const std::vector<std::string>& cells,
                                   std::span<const Index> counts, Summary& summary) {
  std::map<std::string, std::vector<Index>> classes;
  for (Index k = 0; k < std::ssize(cells); ++k) {
    if (!cells[k].empty()) classes[spelling_key(cells[k])].push_back(k);
  }
  std::vector<Index> usual(cells.size(), -1);
  std::map<double, std::string> numbers;
  for (auto& [key, members] : classes) {
    std::ranges::stable_sort(members, {}, [&](Index k) -> const std::string& { return cells[k]; });
    const Index most_common = std::ranges::max(members, {}, [&](Index k) { return counts[k]; });
    std::set<std::string> forms;  // Only spellings that look different get a warning.
    for (const Index k : members) {
      usual[k] = most_common;
      forms.insert(composed(cells[k]));
    }
    if (forms.size() > 1) {
      warn(summary, {},
           phrase("the labels {} are taken for one class",
                  shown_list(std::vector(forms.begin(), forms.end()))));
    }
    const std::optional<double> value = parse_double(key);
    if (!value || !(std::abs(*value) < 0x1p53)) continue;
    if (const auto [other, is_first] = numbers.emplace(*value, key); !is_first) {
      warn(summary, {},
           phrase("the labels {} and {} are taken for two classes", shown(other->second),
                  shown(key)),
           {phrase("if they are one, spell them alike")});
    }
  }
  return usual;
}

void declare_classes(const std::vector<std::string>& classes, LabelCounts& counts) {
  if (classes.empty()) return;
  std::set<std::string> keys;
  for (const std::string& name : classes) {
    refuse(trimmed(name).empty(), "{} has an empty name", option("classes"));
    keys.insert(label_key(trimmed(name)));
  }
  refuse(keys.size() < 2, "{} needs two classes or more, parted by commas", option("classes"));
  std::vector<std::string> others;
  for (const auto& [cell, count] : counts) {
    if (!cell.empty() && !keys.contains(label_key(cell))) others.push_back(cell);
  }
  if (!others.empty()) {
    const auto meant = std::ranges::find_if(
        classes, [&](const std::string& name) { return is_near_miss(others[0], name); });
    fail(
        phrase("some rows are labelled {}, which {} lacks{}", shown_list(others), option("classes"),
               meant == classes.end() ? "" : " (did you mean " + shown(*meant) + "?)"),
        {phrase("correct them"), phrase("add that to the classes"),
         phrase("name another column, or none, with {}", option("target"))});
  }
  for (const std::string& name : classes) counts[code_text(trimmed(name), '.')] += max_rows;
}

std::vector<std::string> usual_cells(const LabelCounts& counts, const SpellingRule& rule) {
  const std::vector<std::string> cells = transformed(counts, &LabelCounts::value_type::first);
  const std::vector<Index> usual =
      rule(cells, transformed(counts, &LabelCounts::value_type::second));
  return take(cells, indices_where(std::ssize(usual), [&](Index k) { return usual[k] == k; }));
}

void name_classes(const LabelCounts& counts, std::span<const std::string> known, Labels& labels,
                  Summary& summary) {
  labels.classes = usual_cells(counts, [&](const auto& cells, const auto& sizes) {
    return usual_spellings(cells, sizes, summary);
  });
  drop_padding_zeros(known, labels.classes);
  sort_classes(labels);
}

void sort_classes(Labels& labels) {
  labels.type = type_of(labels.classes);
  std::ranges::sort(labels.classes);
  if (labels.type == LabelType::integer) std::ranges::sort(labels.classes, {}, parse_index);
  if (labels.type == LabelType::real) std::ranges::sort(labels.classes, {}, parse_double);
}

Labels labels_like(Labels labels, const TargetCells& target, Task task) {
  if (task == Task::regress) {
    labels.values = Matrix<double>(std::ssize(target.cells), 1);
    std::ranges::transform(target.cells, labels.values.data(), [](const std::string& cell) {
      return parse_double(cell).value_or(not_a_number);
    });
    return labels;
  }
  std::unordered_map<std::string, std::int32_t> index_of;
  for (std::int32_t k = 0; k < std::ssize(labels.classes); ++k) {
    index_of[spelling_key(labels.classes[k])] = k;
  }
  for (const std::string& cell : target.cells) {
    if (cell.empty()) {
      labels.indices.push_back(unlabeled);
      continue;
    }
    auto found = index_of.find(spelling_key(cell));
    if (found == index_of.end()) found = index_of.find(label_key(cell));
    if (found == index_of.end()) fail("the file changed while it was read");
    labels.indices.push_back(found->second);
  }
  return labels;
}

Labels make_labels(const TargetCells& target, const ReadRequest& request, Summary& summary) {
  const Task task = request.options.task;
  Labels labels{.name = target.name};
  if (task == Task::regress) return labels_like(labels, target, task);
  std::unordered_map<std::string, Index> counts;
  for (const std::string& cell : target.cells) ++counts[cell];
  LabelCounts sorted(counts.begin(), counts.end());
  declare_classes(request.options.classes, sorted);
  name_classes(sorted, request.known_classes(), labels, summary);
  labels = labels_like(labels, target, task);
  if (request.options.classes.empty()) check_looks_like_classes(labels, summary);
  return labels;
}

}  // namespace ulmus

#include "schema/labels.hpp"

#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"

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
  if (!all(is_number)) return LabelType::text;
  const auto is_whole = [](const std::string& name) { return parse_index(name).has_value(); };
  return all(is_whole) ? LabelType::integer : LabelType::real;
}

// Whether these sorted numbers count up from 0 or 1, as codes of classes do.
bool are_codes(const std::vector<std::string>& classes) {
  const std::optional<Index> first = parse_index(classes.front());
  return first && *first <= 1 && parse_index(classes.back()) == *first + std::ssize(classes) - 1;
}

void check_looks_like_classes(const Labels& labels, Summary& summary) {
  std::vector<Index> sizes(labels.classes.size());
  for (const std::int32_t index : labels.indices) {
    if (index != unlabeled) ++sizes[index];
  }
  const Index n_labeled = labels.rows() - std::ranges::count(labels.indices, unlabeled);
  const Index n_classes = std::ssize(sizes);
  const Phrase regress = phrase("for a quantity use {}", option("task", "regress"));
  const Phrase rename = phrase("name the column of classes with {}", option("target"));
  if (labels.type == LabelType::real && n_classes > 10 && 4 * n_classes > n_labeled) {
    fail({.cause = phrase("the target has {} different values in {} labelled rows, like a quantity",
                          n_classes, n_labeled),
          .advice = {phrase("use {}", option("task", "regress")), rename}});
  }
  const bool is_full = n_labeled == labels.rows();
  const bool numeric = labels.type == LabelType::real || labels.type == LabelType::integer;
  if ((is_full && n_classes > 20 && 2 * n_classes > n_labeled) ||
      (numeric && n_classes > 10 && 20 * n_classes > n_labeled && !are_codes(labels.classes))) {
    add({.code = MessageCode::warning,
         .cause = phrase("the target has {} classes in {} {}rows", n_classes, n_labeled,
                         is_full ? "" : "labelled "),
         .advice = numeric ? std::vector<Phrase>{regress, rename} : std::vector<Phrase>{rename}},
        summary);
  }
  if (!is_full) return;
  for (Index k = 0; k < n_classes && n_classes >= 3; ++k) {
    const std::string& name = labels.classes[k];
    const bool lone_negative = name == "-1" && k == 0 && n_classes > 3;
    if (lone_negative || ((name == "-1" || name == "0") && 2 * sizes[k] > n_labeled)) {
      add({.code = MessageCode::warning,
           .cause = phrase("the class {} has {} of the {} rows", name, sizes[k], n_labeled),
           .advice = {phrase("if it means \"no label\", use {}", option("unlabeled", name))}},
          summary);
    }
  }
}

}  // namespace

TargetReader::TargetReader(const ReadOptions& options, char decimal)
    : task_(options.task), decimal_(decimal) {
  for (const std::string& marker : options.unlabeled) {
    markers_.push_back(canonical(trimmed(marker), '.'));
  }
}

std::string TargetReader::operator()(std::string_view cell) const {
  std::string text = canonical(trimmed(cell), decimal_);
  // NumPy and C write NaN in lower case.
  const std::string_view spelling = text == "nan" ? std::string_view("NaN") : text;
  if (text.empty() ||
      std::ranges::count(markers_, spelling) + std::ranges::count(markers_, text) > 0) {
    return "";
  }
  if (task_ == Task::classify) return text;
  const std::optional<double> value = cell_number(trimmed(cell), decimal_);
  if (!value || std::isinf(*value)) fail("the target {} is not a finite number", shown(cell));
  return number_text(*value);
}

TargetCells column_targets(const Table& table, Index column, const ReadOptions& options) {
  const bool is_text = table.fields[column].type != CellType::number;
  const TargetReader read(options, is_text ? table.dialect.decimal : '.');
  TargetCells target{std::vector<std::string>(table.rows()), table.fields[column].name};
  parallel_chunks(table.rows(), 1024, [&](Index first, Index count) {
    // In a loop of their own, the waits for these scattered cells overlap.
    std::vector<std::string_view> cells(count);
    for (Index i = 0; i < count && is_text; ++i) cells[i] = table.text->cell(first + i, column);
    for (Index row = first; row < first + count; ++row) {
      target.cells[row] = locating_errors([&](Place& place) { place = table.place(row, column); },
                                          [&] {
                                            return is_text ? read(cells[row - first])
                                                           : read(table.number_cell(row, column));
                                          });
    }
  });
  return target;
}

TargetCells list_targets(const LabelList& list, const ReadOptions& options) {
  const TargetReader read(options, list.decimal);
  TargetCells target;
  for (Index row = 0; row < list.size(); ++row) {
    const auto locate = [&](Place& place) {
      place = list.lines.empty() ? Place{.row = row + 1} : Place{.line = list.lines[row]};
    };
    target.cells.push_back(locating_errors(locate, [&] {
      return list.numbers.empty() ? read(list.cells[row])
                                  : read(number_cell_text(list.numbers[row]));
    }));
  }
  return target;
}

Spellings usual_spellings(const std::vector<std::string>& cells, std::span<const Index> counts) {
  std::map<std::string, std::vector<Index>> classes;
  for (Index k = 0; k < std::ssize(cells); ++k) {
    if (!cells[k].empty()) classes[folded(cells[k])].push_back(k);
  }
  Spellings spellings{std::vector<Index>(cells.size(), -1)};
  for (auto& [key, members] : classes) {
    std::ranges::stable_sort(members, {}, [&](Index k) -> const std::string& { return cells[k]; });
    const Index most_common = std::ranges::max(members, {}, [&](Index k) { return counts[k]; });
    for (const Index k : members) spellings.usual[k] = most_common;
    std::vector<std::string> forms = take(cells, members);
    forms.erase(std::unique(forms.begin(), forms.end()), forms.end());
    if (forms.size() > 1) spellings.merged.push_back(std::move(forms));
  }
  return spellings;
}

void name_classes(const LabelCounts& counts, Labels& labels, Summary& summary) {
  std::vector<std::string> cells;
  std::vector<Index> sizes;
  for (const auto& [cell, count] : counts) {
    cells.push_back(cell);
    sizes.push_back(count);
  }
  const auto [usual, merged] = usual_spellings(cells, sizes);
  for (const auto& forms : merged)
    note(summary, "Took the labels {} for one class.", shown_list(forms));
  labels.classes.clear();
  for (Index k = 0; k < std::ssize(cells); ++k) {
    if (usual[k] == k) labels.classes.push_back(cells[k]);
  }
  labels.type = type_of(labels.classes);
  if (labels.type == LabelType::integer || labels.type == LabelType::real)
    std::ranges::sort(labels.classes, {}, parse_double);
}

Labels labels_like(Labels labels, const TargetCells& target, Task task) {
  if (task == Task::regress) {
    labels.values = Matrix<double>(std::ssize(target.cells), 1);
    std::ranges::transform(target.cells, labels.values.data(), [](const std::string& cell) {
      return parse_double(cell).value_or(not_a_number);
    });
    return labels;
  }
  std::unordered_map<std::string, std::int32_t> index_of{{"", unlabeled}};
  for (std::int32_t k = 0; k < std::ssize(labels.classes); ++k) {
    index_of[folded(labels.classes[k])] = k;
  }
  for (const std::string& cell : target.cells) {
    const auto found = index_of.find(folded(cell));
    if (found == index_of.end()) fail("the file changed while it was read");
    labels.indices.push_back(found->second);
  }
  return labels;
}

Labels make_labels(const TargetCells& target, Task task, Summary& summary) {
  Labels labels{.name = target.name};
  if (task == Task::regress) return labels_like(labels, target, task);
  std::unordered_map<std::string, Index> counts;
  for (const std::string& cell : target.cells) ++counts[cell];
  name_classes({counts.begin(), counts.end()}, labels, summary);
  labels = labels_like(labels, target, task);
  check_looks_like_classes(labels, summary);
  return labels;
}

}  // namespace ulmus

#include "table/targets.hpp"

#include <map>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/fail.hpp"
#include "core/labels.hpp"
#include "core/text.hpp"
#include "table/cells.hpp"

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

// Each class under its most common spelling.
std::vector<std::string> class_names(LabelCounts counts, Summary& summary) {
  counts.erase("");
  std::map<std::string, std::vector<std::string>> spellings;
  for (const auto& [cell, count] : counts) spellings[folded(cell)].push_back(cell);
  std::vector<std::string> names;
  for (const auto& [key, forms] : spellings) {
    names.push_back(std::ranges::max(forms, {}, [&](const auto& form) { return counts[form]; }));
    if (forms.size() > 1) {
      summary.notes.push_back(fmt::format("Took the labels {} for one class.", shown_list(forms)));
    }
  }
  const LabelType type = type_of(names);
  if (type == LabelType::integer || type == LabelType::real) {
    std::ranges::sort(names, {}, parse_double);
  } else {
    std::ranges::sort(names);
  }
  return names;
}

void question_classes(const Labels& labels, Summary& summary) {
  const std::vector<double> sizes = class_sizes(labels);
  const double n_labeled = sum(sizes);
  const auto n_classes = static_cast<double>(sizes.size());
  const bool numeric = labels.type == LabelType::real || labels.type == LabelType::integer;
  if (labels.type == LabelType::real && n_classes > 10 && 4 * n_classes > n_labeled) {
    fail(
        "the target has {} different values in {} labelled rows, like a quantity; use --task "
        "regress, or name the column of classes with --target",
        n_classes, n_labeled);
  }
  if (n_classes > 20 && 2 * n_classes > n_labeled &&
      n_labeled == static_cast<double>(labels.rows())) {
    summary.warnings.push_back(fmt::format(
        "the target has {} classes in {} rows; {}name the column of classes with --target",
        n_classes, n_labeled, numeric ? "for a quantity use --task regress, or " : ""));
  }
  if (n_labeled < static_cast<double>(labels.rows()) || n_classes < 3) return;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    const std::string& name = labels.classes[k];
    const bool lone_negative = name == "-1" && k == 0 && n_classes > 3;
    if (lone_negative || ((name == "-1" || name == "0") && 2 * sizes[k] > n_labeled)) {
      summary.warnings.push_back(fmt::format(
          "the class {0} has {1} of the {2} rows; if it means \"no label\", use --unlabeled={0}",
          name, sizes[k], n_labeled));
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

Targets column_targets(const TextTable& table, Index column, const ReadOptions& options) {
  const TargetReader read(options, table.dialect().decimal);
  Targets targets{std::vector<std::string>(table.rows()), table.names()[column]};
  parallel_chunks(table.rows(), 1024, [&](Index first, Index count) {
    // In a loop of their own, the waits for these scattered cells overlap.
    std::vector<std::string_view> cells(count);
    for (Index i = 0; i < count; ++i) cells[i] = table.cell(first + i, column);
    for (Index i = 0; i < count; ++i) {
      try {
        targets.cells[first + i] = read(cells[i]);
      } catch (const Error& error) {
        fail("{}: {}", table.place(first + i, column), error.what());
      }
    }
  });
  return targets;
}

void name_classes(const LabelCounts& counts, Labels& labels, Summary& summary) {
  labels.classes = class_names(counts, summary);
  labels.type = type_of(labels.classes);
}

Labels labels_like(Labels labels, const Targets& targets, Task task) {
  if (task == Task::regress) {
    labels.values = Matrix<double>(std::ssize(targets.cells), 1);
    std::ranges::transform(targets.cells, labels.values.data(), [](const std::string& cell) {
      return parse_double(cell).value_or(not_a_number);
    });
    return labels;
  }
  std::unordered_map<std::string, std::int32_t> index_of{{"", unlabeled}};
  for (std::int32_t k = 0; k < std::ssize(labels.classes); ++k) {
    index_of[folded(labels.classes[k])] = k;
  }
  for (const std::string& cell : targets.cells) {
    const auto found = index_of.find(folded(cell));
    if (found == index_of.end()) fail("the file changed while it was read");
    labels.indices.push_back(found->second);
  }
  return labels;
}

Labels make_labels(const Targets& targets, Task task, Summary& summary) {
  Labels labels{.name = targets.name};
  if (task == Task::regress) return labels_like(labels, targets, task);
  std::unordered_map<std::string, Index> counts;
  for (const std::string& cell : targets.cells) ++counts[cell];
  name_classes({counts.begin(), counts.end()}, labels, summary);
  labels = labels_like(labels, targets, task);
  question_classes(labels, summary);
  return labels;
}

}  // namespace ulmus

#include "schema/labels.hpp"

#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/cells.hpp"
#include "io/units.hpp"
#include "schema/unit_columns.hpp"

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

// Adds the markers of the rows without a label.
template <class CellAt>
void collect_markers(TargetCells& target, CellAt cell_at) {
  std::optional<std::string> last;
  for (Index row = 0; row < std::ssize(target.cells); ++row) {
    if (!target.cells[row].empty()) continue;
    const std::string_view cell = cell_at(row);
    if (cell != last) target.markers.insert(last.emplace(cell));
  }
}

// Whether these sorted numbers count up from 0 or 1, as codes of classes do.
bool are_codes(const std::vector<std::string>& classes) {
  const std::optional<Index> first = parse_index(classes.front());
  return first && *first <= 1 && *first > -max_classes &&
         parse_index(classes.back()) == *first + std::ssize(classes) - 1;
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
    if (lone_negative ||
        ((name == "-1" || name == "0" || is_missing(name)) && 2 * sizes[k] > n_labeled)) {
      add({.code = MessageCode::warning,
           .cause = phrase("the class {} has {} of the {} rows", name, sizes[k], n_labeled),
           .advice = {phrase("if it means \"no label\", use {}", option("unlabeled", name))}},
          summary);
    }
  }
}

}  // namespace

TargetReader::TargetReader(const ReadRequest& request, char decimal, std::string unit)
    : task_(request.options.task),
      decimal_(decimal),
      unit_(std::move(unit)),
      classes_(request.known_classes()) {
  for (const std::string& marker : request.options.unlabeled) {
    markers_.push_back(canonical(trimmed(marker), '.'));
  }
}

std::string TargetReader::operator()(std::string_view cell) const {
  cell = trimmed(cell);
  if (cell.empty() || (static_cast<unsigned char>(cell[0]) > 0x7F && spelling_key(cell).empty()))
    return "";
  const std::string text = canonical(cell, decimal_);
  // NumPy and C write NaN in lower case.
  const std::string_view spelling = text == "nan" ? std::string_view("NaN") : text;
  const bool is_marker =
      std::ranges::count(markers_, spelling) + std::ranges::count(markers_, text) > 0;
  if (task_ == Task::classify) {
    const bool is_absent = is_marker || is_spreadsheet_error(cell);
    // A model may have a word such as N/A for a class.
    if (is_absent && (!is_missing(cell) || std::ranges::count(classes_, cell) == 0)) return "";
    return text == cell ? text : code_text(cell, decimal_);
  }
  if (is_marker || is_missing(cell)) return "";
  const std::optional<double> value =
      unit_.empty() ? cell_number(cell, decimal_) : number_in(unit_, cell, decimal_);
  if (!value || std::isinf(*value)) {
    fail({.cause = phrase("the target {} is not a finite number{}", shown(cell),
                          unit_.empty() ? "" : " of " + shown(unit_)),
          .advice = {phrase("if it means \"no label\", name it with {}", option("unlabeled"))}});
  }
  return number_text(*value);
}

TargetCells column_targets(const Table& table, Index column, const ReadRequest& request) {
  const bool is_text = table.fields[column].type != CellType::number;
  Summary unreported;  // Mixed units fail below, with their line.
  const bool may_have_unit = is_text && request.options.task == Task::regress;
  const TargetReader read(request, is_text ? table.dialect.decimal : '.',
                          may_have_unit ? shared_unit(table, {column}, false, unreported) : "");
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
  if (is_text) collect_markers(target, [&](Index row) { return table.text->cell(row, column); });
  return target;
}

TargetCells list_targets(const LabelList& list, const ReadRequest& request) {
  const TargetReader read(request, list.decimal);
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
  if (list.numbers.empty())
    collect_markers(target, [&](Index row) { return trimmed(list.cells[row]); });
  return target;
}

void require_label_count(Index n_labels, Index n_rows) {
  if (n_labels == n_rows) return;
  fail(
      "it has {}, but the data has {}; give one for each row, blank where there is none, or a "
      "sheet with a ulmus_row column",
      counted(n_labels, "label"), counted(n_rows, "row"));
}

void warn_of_markers(const TargetCells& target, const ReadOptions& options, Summary& summary) {
  if (options.task == Task::regress || options.unlabeled != ReadOptions().unlabeled) return;
  const auto is_blank_or_initials = [](const std::string& cell) {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    return cell.empty() || (cell.size() == 2 && std::ranges::all_of(cell, is_capital));
  };
  for (const std::string& marker : target.markers) {
    const std::string lower = folded(marker);
    if (lower != "na" && lower != "n/a" && lower != "null") continue;
    const bool is_like_classes = marker == "NA" &&
                                 std::ranges::all_of(target.cells, is_blank_or_initials) &&
                                 !std::ranges::all_of(target.cells, &std::string::empty);
    if (target.markers.size() == 1 && !is_like_classes) continue;
    warn(summary, {.column_name = target.name},
         phrase(
             "{} is taken for no label, though {}", shown(marker),
             is_like_classes ? "it looks like the classes" : "other rows mark that in another way"),
         {phrase("if it is a class, name the true markers with {}, such as {}", option("unlabeled"),
                 option("unlabeled", "'?'"))});
  }
}

std::string label_key(std::string_view cell, char decimal) {
  return spelling_key(canonical(cell, decimal));
}

std::vector<Index> usual_spellings(const std::vector<std::string>& cells,
                                   std::span<const Index> counts, Summary& summary) {
  std::map<std::string, std::vector<Index>> classes;
  for (Index k = 0; k < std::ssize(cells); ++k) {
    if (!cells[k].empty()) classes[spelling_key(cells[k])].push_back(k);
  }
  std::vector<Index> usual(cells.size(), -1);
  std::map<std::string, std::string> numbers;
  for (auto& [key, members] : classes) {
    std::ranges::stable_sort(members, {}, [&](Index k) -> const std::string& { return cells[k]; });
    const Index most_common = std::ranges::max(members, {}, [&](Index k) { return counts[k]; });
    std::set<std::string> forms;  // Those that look different.
    for (const Index k : members) {
      usual[k] = most_common;
      forms.insert(composed(cells[k]));
    }
    if (forms.size() > 1) {
      warn(summary, {},
           phrase("the labels {} are taken for one class",
                  shown_list(std::vector(forms.begin(), forms.end()))));
    }
    if (const auto [other, is_first] = numbers.emplace(canonical(key, '.'), key); !is_first) {
      warn(summary, {},
           phrase("the labels {} and {} are taken for two classes", shown(other->second),
                  shown(key)),
           {phrase("if they are one, spell them alike")});
    }
  }
  return usual;
}

void name_classes(const LabelCounts& counts, std::span<const std::string> known, Labels& labels,
                  Summary& summary) {
  std::vector<std::string> cells;
  std::vector<Index> sizes;
  for (const auto& [cell, count] : counts) {
    cells.push_back(cell);
    sizes.push_back(count);
  }
  const std::vector<Index> usual = usual_spellings(cells, sizes, summary);
  labels.classes.clear();
  for (Index k = 0; k < std::ssize(cells); ++k) {
    if (usual[k] == k) labels.classes.push_back(cells[k]);
  }
  drop_padding_zeros(known, labels.classes);
  labels.type = type_of(labels.classes);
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
  name_classes({counts.begin(), counts.end()}, request.known_classes(), labels, summary);
  labels = labels_like(labels, target, task);
  check_looks_like_classes(labels, summary);
  return labels;
}

}  // namespace ulmus

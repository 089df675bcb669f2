#include "session/answers.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/tag_cells.hpp"
#include "core/targets.hpp"
#include "core/text.hpp"
#include "schema/labels/labels.hpp"
#include "schema/labels/tags.hpp"
#include "suggest/finding.hpp"

namespace ulmus {

std::string spelled_class(const std::string& name, const std::vector<std::string>& classes,
                          NewClasses new_classes) {
  if (std::ranges::count(classes, name) > 0) return name;
  const std::string key = spelling_key(name);
  if (key.empty()) fail("a class needs a name");
  const auto known = std::ranges::find(classes, key, spelling_key);
  if (known != classes.end()) return *known;
  if (new_classes == NewClasses::refused)
    fail("{} is not among {}", shown(name), option("classes"));
  if (std::ssize(classes) >= max_classes) fail("the limit is {} classes", max_classes);
  return name;
}

void refuse_renaming() {
  fail("{} fixes the classes; start without it to change them", option("classes"));
}

Answers::Answers(Labels first, Task task, NewClasses new_classes)
    : task_(task),
      new_classes_(new_classes),
      title_(first.name),
      type_(first.type),
      rows_(first.rows()),
      provenance_(std::move(first.provenance)),
      names_(first.classes),
      sizes_(names_.size()),
      stays_(names_.size(), true),
      n_first_(std::ssize(names_)) {
  for (Index row = 0; row < first.rows(); ++row) {
    if (!first.is_labeled(row)) continue;
    Label label;
    if (task == Task::classify) {
      label.names = {first.indices[row]};
    } else if (const std::span<const double> values = first.values.row(row);
               task == Task::regress) {
      label.values.assign(values.begin(), values.end());
    } else {
      label.names = indices_where(std::ssize(values), [&](Index k) { return values[k] == 1; });
    }
    put(row, std::move(label));
  }
}

Index Answers::position_of(const std::string& name) {
  const std::string spelled = spelled_class(name, classes(), new_classes_);
  const Index k = std::ranges::find(names_, spelled) - names_.begin();
  if (k == std::ssize(names_)) {
    names_.push_back(spelled);
    sizes_.push_back(0);
    stays_.push_back(false);
  }
  return k;
}

Answers::Label Answers::named_label(const std::vector<std::string>& names) {
  std::set<Index> positions;
  for (std::set<std::string> seen; const std::string& name : names) {
    if (seen.insert(spelling_key(name)).second) positions.insert(position_of(name));
  }
  return {{positions.begin(), positions.end()}};
}

Answers::Label Answers::valued_label(Index row, const std::string& cell) const {
  Label label;
  for (const std::string_view part : split(cell, tag_separator)) {
    label.values.push_back(parse_double(trimmed(part)).value_or(not_a_number));
    if (!std::isfinite(label.values.back())) fail("{} is not a finite number", shown(part));
  }
  const auto other = std::ranges::find_if(
      rows_, [&](const std::optional<Label>& one) { return one && &one != &rows_[row]; });
  if (other != rows_.end() && other->value().values.size() != label.values.size())
    fail("the other labels have {}", counted(std::ssize(other->value().values), "value"));
  return label;
}

void Answers::put(Index row, std::optional<Label> label) {
  for (const Index k : rows_[row].value_or(Label()).names) --sizes_[k];
  for (const Index k : label.value_or(Label()).names) ++sizes_[k];
  rows_[row] = std::move(label);
}

void Answers::check_row(Index row) const {
  if (row < 0 || row >= std::ssize(rows_))
    fail("there is no row {}; they are numbered from 0 to {}", row, std::ssize(rows_) - 1);
}

void Answers::set(Index row, const std::optional<std::string>& label) {
  check_row(row);
  if (!label) return put(row, std::nullopt);
  if (task_ == Task::regress) return put(row, valued_label(row, *label));
  put(row, named_label(task_ == Task::classify ? std::vector{*label} : tags_in(*label)));
}

void Answers::rename(const std::string& old, const std::string& name) {
  if (new_classes_ == NewClasses::refused) refuse_renaming();
  if (std::ranges::count(classes(), spelling_key(old), spelling_key) == 0)
    fail("there is no {} {}", task_ == Task::multilabel ? "tag" : "class", shown(old));
  check_class(name);
  if (task_ == Task::multilabel) check_tag_name(name);
  const Index k = position_of(old);
  const bool stayed = stays_[k];
  stays_[k] = false;
  sizes_[k] = 0;
  const bool merges = std::ranges::count(classes(), spelling_key(name), spelling_key) > 0;
  const Index joined = position_of(name);
  stays_[joined] = stays_[joined] || stayed;
  for (std::optional<Label>& label : rows_) {
    if (!label || std::erase(label->names, k) == 0) continue;
    if (std::ranges::count(label->names, joined) > 0) continue;
    label->names.insert(std::ranges::lower_bound(label->names, joined), joined);
    ++sizes_[joined];
  }
  for (Provenance& row : provenance_) {
    if (merges) forget_search(name, row);
    merges ? forget_search(old, row) : rename_search(old, name, row);
  }
}

void Answers::let_go() {
  for (std::size_t k = 0; k < sizes_.size(); ++k) stays_[k] = stays_[k] && sizes_[k] == 0;
}

Provenance& Answers::provenance(Index row) {
  provenance_.resize(rows_.size());
  return provenance_[row];
}

std::optional<std::string> Answers::label(Index row) const {
  const std::optional<Label>& label = rows_[row];
  if (!label) return std::nullopt;
  return joined_tags(task_ == Task::regress ? transformed(label->values, number_text)
                                            : take(names_, label->names));
}

std::vector<std::string> Answers::classes() const {
  const auto is_present = [&](Index k) { return stays_[k] || sizes_[k] > 0; };
  return take(names_, indices_where(std::ssize(sizes_), is_present));
}

Labels Answers::labels() const {
  Labels labels{.classes = classes(), .name = title_, .type = type_, .provenance = provenance_};
  const auto is_new = [&](const std::string& name) {
    return std::ranges::find(names_, name) - names_.begin() >= n_first_;
  };
  if (!labels.classes.empty() && is_new(labels.classes.back())) sort_classes(labels);
  const std::vector<Index> positions = class_positions(names_, labels.classes);
  if (task_ == Task::classify) {
    labels.indices = transformed(rows_, [&](const std::optional<Label>& label) {
      return label ? static_cast<std::int32_t>(positions[label->names[0]]) : unlabeled;
    });
    return labels;
  }
  Index width = std::max<Index>(std::ssize(labels.classes), 1);
  for (const std::optional<Label>& label : rows_)
    width = label ? std::max(width, std::ssize(label->values)) : width;
  labels.values = Matrix<double>(std::ssize(rows_), width, not_a_number);
  for (Index row = 0; row < labels.rows(); ++row) {
    const std::optional<Label>& label = rows_[row];
    if (!label) continue;
    std::ranges::fill(labels.values.row(row), 0);
    std::ranges::copy(label->values, labels.values.row(row).begin());
    for (const Index k : label->names) labels.values(row, positions[k]) = 1;
  }
  return labels;
}

Index Answers::n_labeled() const {
  return std::ranges::count_if(rows_, [](const auto& label) { return label.has_value(); });
}

Index Answers::n_labeled_classes() const {
  return std::ssize(sizes_) - std::ranges::count(sizes_, 0);
}

bool Answers::has_changed_since(const Answers& earlier, Index row) const {
  return rows_[row] != earlier.rows_[row];
}

Index Answers::n_changed_since(const Answers& earlier) const {
  return std::ssize(
      indices_where(std::ssize(rows_), [&](Index row) { return has_changed_since(earlier, row); }));
}

}  // namespace ulmus

#include "session/answers.hpp"

#include <algorithm>

#include "core/arrays.hpp"
#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/targets.hpp"
#include "core/text.hpp"
#include "schema/labels/labels.hpp"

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

Answers::Answers(Labels first, NewClasses new_classes)
    : all_(std::move(first)),
      new_classes_(new_classes),
      sizes_(all_.classes.size()),
      stays_(sizes_.size(), true),
      n_first_(std::ssize(sizes_)) {
  for (const std::int32_t k : all_.indices) {
    if (k != unlabeled) ++sizes_[k];
  }
}

std::int32_t Answers::position_of(const std::string& label) {
  std::vector<std::string>& names = all_.classes;
  const std::string name = spelled_class(label, classes(), new_classes_);
  const Index k = std::ranges::find(names, name) - names.begin();
  if (k == std::ssize(names)) {
    names.push_back(name);
    sizes_.push_back(0);
    stays_.push_back(false);
  }
  return static_cast<std::int32_t>(k);
}

void Answers::check_row(Index row) const {
  if (row < 0 || row >= all_.rows())
    fail("there is no row {}; they are numbered from 0 to {}", row, all_.rows() - 1);
}

void Answers::set(Index row, const std::optional<std::string>& label) {
  check_row(row);
  const std::int32_t k = label ? position_of(*label) : unlabeled;
  if (all_.indices[row] != unlabeled) --sizes_[all_.indices[row]];
  if (k != unlabeled) ++sizes_[k];
  all_.indices[row] = k;
}

void Answers::rename(const std::string& old, const std::string& name) {
  if (new_classes_ == NewClasses::refused) refuse_renaming();
  const std::vector<std::string> present = classes();
  if (std::ranges::count(present, spelling_key(old), spelling_key) == 0)
    fail("there is no class {}", shown(old));
  check_class(name);
  const std::int32_t k = position_of(old);
  const std::vector<Index> rows =
      indices_where(all_.rows(), [&](Index row) { return all_.indices[row] == k; });
  const bool stayed = stays_[k];
  stays_[k] = false;
  for (const Index row : rows) set(row, std::nullopt);
  const std::int32_t joined = position_of(name);
  stays_[joined] = stays_[joined] || stayed;
  for (const Index row : rows) set(row, name);
}

void Answers::let_go(const std::string& name) { stays_[position_of(name)] = false; }

void Answers::set_asked(Index row, Asked asked) {
  all_.provenance.resize(all_.rows());
  all_.provenance[row].asked = asked;
}

void Answers::set_ruled_out(Index row, std::vector<std::string> classes) {
  all_.provenance.resize(all_.rows());
  all_.provenance[row].ruled_out = std::move(classes);
}

void Answers::set_provenance(Index row, const Provenance& provenance) {
  all_.provenance.resize(all_.rows());
  all_.provenance[row] = provenance;
}

std::vector<std::string> Answers::classes() const {
  const auto is_present = [&](Index k) { return stays_[k] || sizes_[k] > 0; };
  return take(all_.classes, indices_where(std::ssize(sizes_), is_present));
}

Labels Answers::labels() const {
  Labels labels = all_;
  labels.classes = classes();
  const auto is_new = [&](const std::string& name) {
    return std::ranges::find(all_.classes, name) - all_.classes.begin() >= n_first_;
  };
  if (!labels.classes.empty() && is_new(labels.classes.back())) sort_classes(labels);
  const std::vector<Index> positions = class_positions(all_.classes, labels.classes);
  for (std::int32_t& k : labels.indices) {
    if (k != unlabeled) k = static_cast<std::int32_t>(positions[k]);
  }
  return labels;
}

Index Answers::n_labeled() const { return std::reduce(sizes_.begin(), sizes_.end()); }

Index Answers::n_labeled_classes() const {
  return std::ssize(sizes_) - std::ranges::count(sizes_, 0);
}

Index Answers::n_changed_since(const Answers& earlier) const {
  return count_differences(all_.indices, earlier.all_.indices);
}

}  // namespace ulmus

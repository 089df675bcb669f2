#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ulmus/session.hpp"

namespace ulmus {

// The one of `classes` that `name` spells, whatever its case and spacing. If there is none, it is
// `name` itself, or an error where new classes are refused.
std::string spelled_class(const std::string& name, const std::vector<std::string>& classes,
                          NewClasses new_classes);

// For where new classes are refused.
[[noreturn]] void refuse_renaming();

// Labels that change a row at a time, in classes or tags that come and go. A label is given and
// told as a cell spells it: a class, "a|b" or "none" for tags, or a number for each output.
class Answers {
 public:
  // The classes of the `first` labels stay, until they are let go.
  explicit Answers(Labels first, Task task = Task::classify,
                   NewClasses new_classes = NewClasses::allowed);

  // These throw where set() would.
  void check_row(Index row) const;
  void check_class(const std::string& name) const { spelled_class(name, classes(), new_classes_); }

  // Names are taken as spelled_class() has them. Without a label, the row loses its own.
  void set(Index row, const std::optional<std::string>& label);
  // The class that `old` spells becomes `name`, or joins the class that this spells. A search ends
  // if its class is merged, as a "no" to one of the two says nothing of the other.
  void rename(const std::string& old, const std::string& name);
  // Each class that has a label will go with its last, as one does that an answer added.
  void let_go();
  // How the row's label was, or will be, asked for.
  Provenance& provenance(Index row);

  NewClasses new_classes() const { return new_classes_; }
  std::optional<std::string> label(Index row) const;
  // The labels, in the present classes. Those are sorted if there are new ones.
  Labels labels() const;
  // The present classes, in the order in which they came.
  std::vector<std::string> classes() const;

  Index n_labeled() const;
  Index n_labeled_classes() const;
  // Both compare labels with those in an `earlier` copy of this.
  bool has_changed_since(const Answers& earlier, Index row) const;
  Index n_changed_since(const Answers& earlier) const;

 private:
  struct Label {
    std::vector<Index> names{};  // Rising positions in names_.
    std::vector<double> values{};

    bool operator==(const Label&) const = default;
  };

  Index position_of(const std::string& name);
  Label named_label(const std::vector<std::string>& names);
  Label valued_label(Index row, const std::string& cell) const;
  void put(Index row, std::optional<Label> label);

  Task task_;
  NewClasses new_classes_;
  std::string title_;
  LabelType type_;
  std::vector<std::optional<Label>> rows_;
  std::vector<Provenance> provenance_;
  // A class keeps its position in these, even once it has gone.
  std::vector<std::string> names_;
  std::vector<Index> sizes_;
  std::vector<bool> stays_;
  Index n_first_;
};

}  // namespace ulmus

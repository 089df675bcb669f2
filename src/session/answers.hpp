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

// Labels that change a row at a time, in classes that come and go.
class Answers {
 public:
  // The classes of the `first` labels stay, until they are let go.
  explicit Answers(Labels first, NewClasses new_classes = NewClasses::allowed);

  // These throw where set() would.
  void check_row(Index row) const;
  void check_class(const std::string& label) const {
    spelled_class(label, classes(), new_classes_);
  }

  // The row gets spelled_class(), or loses its label.
  void set(Index row, const std::optional<std::string>& label);
  // The class that `old` spells becomes `name`, or joins the class that this spells.
  void rename(const std::string& old, const std::string& name);
  // The class will go with its last label, as one does that an answer added.
  void let_go(const std::string& name);
  // Sets how the row's label was, or will be, asked for.
  void set_asked(Index row, Asked asked);
  // These take the place of any that the row has ruled out.
  void set_ruled_out(Index row, std::vector<std::string> classes);
  void set_provenance(Index row, const Provenance& provenance);

  // The labels, in the present classes. Those are sorted if there are new ones.
  Labels labels() const;
  // The present classes, in the order in which they came.
  std::vector<std::string> classes() const;

  Index n_labeled() const;
  Index n_labeled_classes() const;
  // The rows whose label differs from that in an `earlier` copy of this.
  Index n_changed_since(const Answers& earlier) const;

 private:
  std::int32_t position_of(const std::string& label);

  Labels all_;  // A class keeps its position, even once it has gone.
  NewClasses new_classes_;
  std::vector<Index> sizes_;
  std::vector<bool> stays_;
  Index n_first_;
};

}  // namespace ulmus

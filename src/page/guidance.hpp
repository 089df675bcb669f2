#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace ulmus {

// A line on each class, that says which rows belong to it. A class may have no row in the sheet of
// answers, so the lines are in a file of their own beside it.
class Guidance {
 public:
  // Throws if there is such a file, and it cannot be read.
  explicit Guidance(const std::filesystem::path& sheet);

  // Empty if it has none.
  std::string of(const std::string& name) const;
  // Returns once it is on disk.
  void set(const std::string& name, const std::string& line);

 private:
  std::filesystem::path path_;
  std::map<std::string, std::string> lines_;
};

}  // namespace ulmus

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/array.hpp"

namespace ulmus {

// An open MATLAB file.
struct MatFile {
  std::vector<std::string> names{};
  // Strings, tables and their like, which no reader names.
  bool has_objects = false;
  std::function<Array(const std::string& name)> read{};
};

// Through libmatio, or through the host in a build without it.
MatFile open_mat_file(const std::string& path);

}  // namespace ulmus

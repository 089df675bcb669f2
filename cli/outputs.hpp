// Keeping a command's outputs from destroying its inputs, each other or its warnings.
#pragma once

#include <string>

#include "arguments.hpp"

namespace ulmus::cli {

// Whether two outputs would overwrite each other, by whatever names.
bool is_one_output(const std::string& a, const std::string& b);

// Results may replace the table that they extend, but nothing else may replace an input.
void check_output(const std::string& path, const Arguments& arguments, bool may_be_data);

// While it lasts, a write to a closed pipe fails instead of ending the process, which leaves time
// to print warnings. The signal then takes its course.
class DeferredBrokenPipe {
 public:
  DeferredBrokenPipe();
  DeferredBrokenPipe(const DeferredBrokenPipe&) = delete;
  DeferredBrokenPipe& operator=(const DeferredBrokenPipe&) = delete;
  ~DeferredBrokenPipe();

  static bool happened();
};

}  // namespace ulmus::cli

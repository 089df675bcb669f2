// Keeping a command's outputs from destroying its inputs or each other.
#pragma once

#include <string>

#include "arguments.hpp"

namespace ulmus::cli {

// Whether two outputs would overwrite each other, by whatever names.
bool is_one_output(const std::string& a, const std::string& b);

// Results may replace the data that they extend, and the page its own answers.
enum class Replaces { nothing, data, answers };

// Throws if an output would replace any other input, or a person's work.
void check_output(const std::string& path, const Arguments& arguments,
                  Replaces replaces = Replaces::nothing);

// Throws if sorted copies would go into a folder that is learned from.
void check_outside_earlier_folders(const std::string& folder, const Arguments& arguments);

// While it lasts, no output is open to more users than the data and its labels are.
class PrivateOutputs {
 public:
  explicit PrivateOutputs(const Arguments& arguments);
  PrivateOutputs(const PrivateOutputs&) = delete;
  PrivateOutputs& operator=(const PrivateOutputs&) = delete;
  ~PrivateOutputs();
};

}  // namespace ulmus::cli

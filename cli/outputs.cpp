#include "outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "system/files.hpp"

namespace ulmus::cli {
namespace {

// "-" is the given descriptor. Empty if there is no such file.
std::optional<os::FileStatus> status_of(const std::string& path, int descriptor) {
  return path == "-" ? os::status_of(descriptor) : os::status_of(path);
}

// Without the PART of FILE:PART.
std::string file_of(const std::string& input) {
  return status_of(input, os::standard_input) ? input : input.substr(0, input.rfind(':'));
}

// Whether a Parquet file lies in a folder of others, and would be read with them.
bool is_part_of(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code unknown;
  return path.extension() == ".parquet" && is_directory(folder, unknown) &&
         os::is_within(path, folder);
}

}  // namespace

bool is_one_output(const std::string& a, const std::string& b) {
  const auto first = status_of(a, os::standard_output);
  if (!first) return os::real_path(a) == os::real_path(b);
  return a == b || (os::is_same_file(first, status_of(b, os::standard_output)) &&
                    first->type != std::filesystem::file_type::character);
}

void check_output(const std::string& path, const Arguments& arguments, Replaces replaces) {
  check_writable(path);
  const std::vector<std::string>& earlier = arguments.read.learn_from;
  const auto in_any_input = [&](auto lies_in) {
    return lies_in(path, arguments.data) ||
           std::ranges::any_of(earlier,
                               [&](const std::string& input) { return lies_in(path, input); });
  };
  if (in_any_input(is_part_of))
    throw OptionError(fmt::format("{} would be a part of the input; name another output", path));
  const auto output = status_of(path, os::standard_output);
  if (!output || !output->is_regular()) return;
  const auto is_output = [&](const std::string& input) {
    return os::is_same_file(output, status_of(file_of(input), os::standard_input));
  };
  std::vector<std::string> inputs = arguments.read.label_files;
  inputs.insert(inputs.end(), arguments.scored_models.begin(), arguments.scored_models.end());
  inputs.insert(inputs.end(), {arguments.model, arguments.graph_file});
  inputs.insert(inputs.end(), earlier.begin(), earlier.end());
  // Rows that are added to their own file would be read again.
  if (replaces != Replaces::data || path == "-") inputs.push_back(arguments.data);
  if (std::ranges::any_of(inputs, is_output) || in_any_input(is_document_of)) {
    throw OptionError(
        fmt::format("{} is an input, and would be lost; name another {}",
                    path == "-" ? "standard output" : path,
                    replaces == Replaces::answers ? "output with --answers" : "output"));
  }
  if (replaces != Replaces::answers && !is_output(arguments.data))
    check_replaceable(path, arguments.read);
}

void check_outside_earlier_folders(const std::string& folder, const Arguments& arguments) {
  for (const std::string& input : arguments.read.learn_from) {
    if (!os::is_within(folder, input)) continue;
    throw OptionError(
        fmt::format("{} would put predictions among the labels in {}; name a folder outside it",
                    folder, input));
  }
}

PrivateOutputs::PrivateOutputs(const Arguments& arguments) {
  std::vector<std::filesystem::path> inputs{arguments.data == "-" ? "/dev/stdin"
                                                                  : file_of(arguments.data)};
  for (const std::string& labels : arguments.read.label_files) inputs.emplace_back(file_of(labels));
  for (const std::string& file : arguments.read.learn_from) inputs.emplace_back(file_of(file));
  limit_output_access(inputs);
}

PrivateOutputs::~PrivateOutputs() { limit_output_access({}); }

}  // namespace ulmus::cli

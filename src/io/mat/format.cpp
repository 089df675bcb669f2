// MATLAB files: which variables are the rows and their labels.
#include "io/format.hpp"

#include <algorithm>
#include <filesystem>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/mat/file.hpp"

namespace ulmus {
namespace {

struct MatArrays {
  Array first{};
  std::optional<Array> labels{};
};

// The variable that the source names, or else a usual pair (fea/gnd, X/Y, X/y) or the file's only
// array. Unless it `wants_features`, a pair's labels come first, and alone.
MatArrays read_arrays(const Source& source, bool wants_features) {
  // The reader opens the file anew, and on a pipe would wait for ever.
  std::error_code unknown;
  if (source.path() == "-" || !std::filesystem::is_regular_file(source.path(), unknown))
    fail("cannot open it as a MATLAB file; it must be a whole, unzipped file on disk");
  const MatFile file = open_mat_file(source.path());
  const std::vector<std::string>& names = file.names;
  const std::string& variable = source.part();
  const auto has = [&](const std::string& name) { return std::ranges::count(names, name) > 0; };
  if (has(variable)) return {file.read(variable)};
  if (!variable.empty() && !file.has_objects) {
    fail("there is no variable {}; there are {}", shown(variable), shown_list(names));
  }
  for (const auto& [features, labels] : {std::pair{"fea", "gnd"}, {"X", "Y"}, {"X", "y"}}) {
    if (!variable.empty() || !has(features) || !has(labels)) continue;
    if (!wants_features) return {file.read(labels)};
    return {file.read(features), file.read(labels)};
  }
  if (file.has_objects) {
    Message message{
        .cause = phrase("it holds a MATLAB string, table or other object, which cannot be read"),
        .advice = {phrase("save that as an array of numbers")}};
    if (!names.empty())
      message.advice.push_back(
          phrase("name one of the other variables, {}, as FILE.mat:VARIABLE", shown_list(names)));
    fail(std::move(message));
  }
  if (names.empty()) fail("the MATLAB file holds no variables");
  if (names.size() == 1) return {file.read(names[0])};
  fail("name one of its variables, {}, as FILE.mat:VARIABLE", shown_list(names));
}

bool is_mat(Source& source) {
  const std::string_view start = source.head().substr(0, 24);
  return start.starts_with("MATLAB ") && start.find("MAT-file") != std::string_view::npos;
}

LabelList mat_labels(const Array& array) {
  LabelList labels = array_labels(array);
  labels.from_matlab = true;
  return labels;
}

Table read_mat(Source& source, const ReadRequest& request) {
  MatArrays arrays = read_arrays(source, true);
  Table table = array_table(std::move(arrays.first));
  // A cube's labels tell it from a stack of images, even where they are not wanted for themselves.
  const bool wanted =
      request.wants_labels() && (request.options.target != "none" || table.n_axes == 3);
  if (arrays.labels && wanted) table.labels = mat_labels(*arrays.labels);
  return table;
}

}  // namespace

Format mat_format() {
  return {.description = "a MATLAB file",
          .extensions = {".mat"},
          .has_parts = true,
          .recognizes = is_mat,
          .read = read_mat,
          .read_labels = [](Source& source) -> LabelFile {
            return mat_labels(read_arrays(source, false).first);
          }};
}

}  // namespace ulmus

// An array's axes as rows, features and a target.
#include <map>

#include "core/arrays.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "table/dataset.hpp"
#include "table/label_files.hpp"

namespace ulmus {
namespace {

// The axes that number the rows. Three axes are a cube of pixels or a stack of images; the labels
// or the model tell which.
std::vector<Index> row_shape(const LabeledArray& array, const ReadRequest& request) {
  const std::vector<Index>& shape = array.features.shape;
  if (shape.size() != 3) return {shape.empty() ? 1 : shape[0]};
  std::vector<Index> cube{shape[0], shape[1]};
  bool is_cube = true;
  if (request.layout) {
    is_cube = std::ssize(request.layout->columns) == shape[2];
  } else if (array.labels) {
    is_cube = element_count(array.labels->shape) != shape[0];
  } else if (!request.options.label_files.empty()) {
    try {
      is_cube = LabelFiles(request.options, {shape[0]}).empty();
    } catch (const FileError&) {
      is_cube = true;  // Read again for the cube, any real fault shows.
    }
  }
  return is_cube ? cube : std::vector{shape[0]};
}

std::optional<Index> choose_target(const LabeledArray& array, const ReadRequest& request,
                                   Index n_cols) {
  const ReadOptions& options = request.options;
  if (options.target == "none") return std::nullopt;
  if (options.target) {
    return find_column(std::vector<std::string>(n_cols), *options.target, "--target");
  }
  const bool has_column = request.layout ? n_cols == std::ssize(request.layout->columns) + 1
                                         : !array.labels && options.label_files.empty() &&
                                               array.features.shape.size() == 2;
  return has_column ? std::optional(n_cols - 1) : std::nullopt;
}

// Removes a column in place, and returns it.
template <class T>
Array remove_column(Matrix<T>& values, Index column) {
  Matrix<T> removed(1, values.rows());
  Index kept = 0;
  for (Index i = 0; i < values.rows(); ++i) {
    removed(0, i) = values(i, column);
    for (Index j = 0; j < values.cols(); ++j) {
      if (j != column) values.data()[kept++] = values(i, j);
    }
  }
  values.reshape(values.rows(), values.cols() - 1);
  return {{values.rows()}, std::move(removed)};
}

template <class T>
std::vector<std::string> number_categories(Matrix<T>& values, Index column) {
  std::map<std::string, T> codes;
  std::vector<std::string> categories;
  for (Index i = 0; i < values.rows(); ++i) {
    if (std::isnan(values(i, column))) continue;
    const auto [entry, is_new] = codes.emplace(number_text(values(i, column)), codes.size());
    if (is_new) categories.push_back(entry->first);
    values(i, column) = entry->second;
  }
  return categories;
}

template <class T>
void read_dense(Matrix<T> values, LabeledArray& array, const ReadRequest& request, Dataset& data) {
  const Index n_rows = element_count(data.row_shape);
  const Index n_cols = values.cols() / n_rows;
  if (n_cols > max_columns + 1)
    fail("there are {} columns, and the limit is {}", n_cols, max_columns);
  values.reshape(n_rows, n_cols);
  const std::vector<std::string> no_names(n_cols);
  data.columns.resize(n_cols);
  for (const std::string& name : request.options.categorical) {
    const Index j = find_column(no_names, name, "--categorical");
    if (data.columns[j].kind == ColumnKind::category) continue;
    data.columns[j] = {"", ColumnKind::category, number_categories(values, j)};
  }
  for (const std::string& name : request.options.ignore) {
    data.columns[find_column(no_names, name, "--ignore")] = {"", ColumnKind::ignored};
  }
  if (const std::optional<Index> target = choose_target(array, request, n_cols)) {
    if (data.columns[*target].kind == ColumnKind::category) {
      fail("--categorical names the target, column {}", *target + 1);
    }
    array.labels = remove_column(values, *target);
    data.columns.erase(data.columns.begin() + *target);
    data.summary.notes.push_back(fmt::format("Took column {} for the target.", *target + 1));
  }
  data.values = std::move(values);
}

}  // namespace

Targets read_array(LabeledArray array, const ReadRequest& request, Dataset& data) {
  data.row_shape = row_shape(array, request);
  auto& values = array.features.values;
  if (auto* floats = std::get_if<Matrix<float>>(&values)) {
    read_dense(std::move(*floats), array, request, data);
  } else if (auto* doubles = std::get_if<Matrix<double>>(&values)) {
    read_dense(std::move(*doubles), array, request, data);
  } else if (auto* sparse = std::get_if<SparseMatrix>(&values)) {
    read_sparse(std::move(*sparse), {}, request.options, data);
  } else {
    fail("the array holds text, but features must be numbers");
  }

  const LabelFiles files(request.options, data.row_shape);
  if (!array.labels || !request.wants_labels() || request.options.target == "none") {
    return files.merged_into({}, data.summary);
  }
  const Index n_labels = element_count(array.labels->shape);
  if (n_labels != element_count(data.row_shape)) {
    fail("there are {} but {}; samples must be in rows", counted(n_labels, "label"),
         counted(element_count(data.row_shape), "row"));
  }
  return files.merged_into(array_targets(*array.labels, request.options), data.summary);
}

void read_sparse(SparseMatrix values, std::vector<std::string> names, const ReadOptions& options,
                 Dataset& data) {
  if (!options.categorical.empty() || (options.target && options.target != "none")) {
    fail("--categorical and --target do not work on sparse data");
  }
  names.resize(values.cols);
  for (const std::string& name : names) data.columns.push_back({name});
  for (const std::string& name : options.ignore) {
    data.columns[find_column(names, name, "--ignore")].kind = ColumnKind::ignored;
  }
  data.row_shape = {values.rows()};
  data.values = std::move(values);
}

}  // namespace ulmus

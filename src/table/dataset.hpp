// A data file in memory.
#pragma once

#include <optional>
#include <variant>

#include "table/array.hpp"
#include "table/targets.hpp"
#include "table/text_table.hpp"

namespace ulmus {

struct Dataset {
  std::variant<Matrix<float>, Matrix<double>, SparseMatrix> values{};
  std::vector<Column> columns{};
  Labels labels{};
  Summary summary{};

  // What writing the rows again takes.
  std::optional<TextTable> table{};
  std::optional<Index> target_column{};  // In `table`.
  std::vector<Index> row_shape{};        // The row count, or a cube's height and width.
  std::string source{};
  bool verbatim = false;
  Index first_row = 0;  // In its file.

  Index rows() const { return row_shape[0] * (row_shape.size() > 1 ? row_shape[1] : 1); }
  Samples samples() const {
    return std::visit([&](const auto& held) { return Samples(held.view(), columns); }, values);
  }
};

// What a reader is asked for.
struct ReadRequest {
  const ReadOptions& options;
  const std::optional<Layout>& layout;

  bool wants_labels() const { return !layout || layout->with_labels; }
};

void check_options(const ReadOptions& options);

// The two halves of the sentence that says how a file was read.
std::string size_note(const Dataset& data);
std::string spelling_note(const Dataset& data);

// Each fills in the features of `data`, and returns the targets with the label files merged in.
Targets read_table(std::string text, const Dialect& dialect, const ReadRequest& request,
                   Dataset& data, Extent extent = {});
// Reads each column as the file's first rows, `head`, had it.
Targets read_more_rows(std::string text, Extent extent, const Dataset& head,
                       const ReadRequest& request, Dataset& data);
Targets read_array(LabeledArray array, const ReadRequest& request, Dataset& data);
Targets read_libsvm(std::string_view text, const ReadRequest& request, Dataset& data);

void warn_of_totals(const TextTable& table, const Matrix<double>& values, Dataset& data);

// Takes sparse features as they are. `names` may be empty.
void read_sparse(SparseMatrix values, std::vector<std::string> names, const ReadOptions& options,
                 Dataset& data);

// Whether the first row is a label and then index:value pairs.
bool is_libsvm(std::string_view text);

}  // namespace ulmus

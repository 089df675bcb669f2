#include "io/format.hpp"

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/npy/npy.hpp"
#include "io/output_columns.hpp"

namespace ulmus {
namespace {

Phrase npy_obstacle(const Source& source) {
  const NpyHeader header = parse_npy_header(source.head());
  if (header.shape.size() != 2 || header.column_major)
    return phrase("the array is not 2-D in C order");
  if (source.options().label_files.empty() || !source.options().target) return {};
  return phrase("{} comes with {}", option("labels"), option("target"));
}

void read_npy_batches(Source& source, const ReadRequest& /*request*/, BatchSize batch_size,
                      const VisitBatch& visit) {
  const NpyHeader header = parse_npy_header(source.head());
  std::string bytes;
  source.take(0, bytes);
  bytes.erase(0, header.size);
  const Index n_rows = header.shape[0];
  const Index row_bytes = element_count({header.shape[1], header.type.size});
  if (n_rows < 1) fail("the array is empty");
  serial_chunks(
      n_rows, std::min(batch_size.bytes / row_bytes + 1, batch_size.rows),
      [&](Index first, Index count) {
        const std::size_t size = count * row_bytes;
        if (bytes.size() <= size) source.take(size + 1 - bytes.size(), bytes);
        if (bytes.size() < size || (first + count == n_rows && bytes.size() > size)) {
          fail("the array's size does not match its shape; the file is damaged or cut short");
        }
        Table table = array_table(dense_array(std::string_view(bytes).substr(0, size), header.type,
                                              {count, header.shape[1]}, false));
        table.first_row = first;
        table.continues = first + count < n_rows;
        bytes.erase(0, size);
        visit(std::move(table));
      });
}

// Whole numbers if all classes are, else text. The position after the last class gives -1 or "".
std::string classes_array(const std::vector<Index>& shape, std::vector<std::string> classes,
                          std::span<const Index> positions) {
  std::vector<std::int64_t> numbers;
  for (const std::string& name : classes) {
    const Index number = parse_index(name).value_or(0);
    if (std::to_string(number) == name) numbers.push_back(number);
  }
  numbers.push_back(-1);
  classes.emplace_back();
  return numbers.size() == classes.size() ? npy_bytes(shape, take(numbers, positions))
                                          : npy_bytes(shape, take(classes, positions));
}

// The predictions alone, or the probabilities. The header needs their number, so they wait here.
class NpyWriter final : public ResultWriter {
 public:
  explicit NpyWriter(std::filesystem::path path) : path_(std::move(path)) {}

  void add(const Table& table, const Results& results,
           std::span<const OutputColumn> /*more*/) override {
    shape_ = table.row_shape;
    shape_[0] += table.first_row;
    if (results.classes.empty() || results.probabilities) {
      if (results.values.cols() > 1) shape_.push_back(results.values.cols());
      const Matrix<double> values = converted<double>(results.values);
      values_.insert(values_.end(), values.flat().begin(), values.flat().end());
    } else if (!results.chooses_one) {
      add_indicators(results);
    } else {
      classes_ = results.classes;
      const std::vector<std::int32_t> best = most_probable(results.values);
      for (Index row = 0; row < std::ssize(best); ++row)
        winners_.push_back(is_blank(results, row) ? std::ssize(classes_) : best[row]);
    }
  }

  void commit() override {
    if (!indicators_.empty()) return write_file(path_, npy_bytes(shape_, indicators_));
    write_file(path_, classes_.empty() ? npy_bytes(shape_, values_)
                                       : classes_array(shape_, classes_, winners_));
  }

 private:
  // For each tag 1 or 0, and -1 in a row without a result.
  void add_indicators(const Results& results) {
    shape_.push_back(results.values.cols());
    for (Index row = 0; row < results.values.rows(); ++row) {
      const Index first = std::ssize(indicators_);
      indicators_.resize(first + results.values.cols(), is_blank(results, row) ? -1 : 0);
      for (const Index k : results.chosen(results.values.row(row))) indicators_[first + k] = 1;
    }
  }

  std::filesystem::path path_;
  std::vector<Index> shape_;
  std::vector<double> values_;
  std::vector<std::int64_t> indicators_;
  std::vector<Index> winners_;
  std::vector<std::string> classes_;
};

}  // namespace

Format npy_format() {
  return {.description = "a NumPy array",
          .extensions = {".npy"},
          .has_arrays = true,
          .recognizes = [](Source& source) { return source.head().starts_with(npy_magic); },
          .read =
              [](Source& source, const ReadRequest& /*request*/) {
                return array_table(parse_npy(source.take_bytes()));
              },
          .read_labels = [](Source& source) -> LabelFile {
            return array_labels(parse_npy(source.take_bytes()));
          },
          .read_batches = read_npy_batches,
          .batch_obstacle = npy_obstacle,
          .open_writer = [](const std::filesystem::path& path) -> std::unique_ptr<ResultWriter> {
            return std::make_unique<NpyWriter>(path);
          }};
}

}  // namespace ulmus

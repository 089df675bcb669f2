// What a file format must provide.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/source.hpp"

namespace ulmus {

// For a request that is kept, where an empty layout in braces would not last.
inline const std::optional<Layout> no_layout;

// What a reader is asked for.
struct ReadRequest {
  const ReadOptions& options;
  const std::optional<Layout>& layout;
  std::optional<std::int64_t> max_memory{};  // As in Context.

  bool wants_labels() const { return !layout || layout->with_labels; }
  std::span<const std::string> known_classes() const {
    return layout ? layout->classes : options.classes;
  }
};

// What a file of labels holds.
using LabelFile = std::variant<LabelList, Table>;

// A batch has about this much text, or this many rows if those are less.
struct BatchSize {
  Index bytes;
  Index rows = std::numeric_limits<std::int32_t>::max();
};

using VisitBatch = std::function<void(Table)>;

struct OutputColumn {
  std::string name{};
  // At most one of these two is filled. An empty text and NaN are empty cells.
  std::vector<std::string> texts{};
  std::vector<double> numbers{};
  // Where neither is filled, the column is this one of the original file.
  std::optional<Index> field{};
  // Whether `texts` are classes.
  bool holds_classes = false;
};

// A model's results for some rows, with what its kind of target makes of one row's.
struct Results {
  template <class Answer>
  using Reading = std::function<Answer(std::span<const double>)>;

  MatrixView<const double> values{};
  // The classes or tags that the values are probabilities of. Empty for a regression.
  std::vector<std::string> classes{};
  bool probabilities = false;  // Whether each of them gets a column.
  bool chooses_one = true;     // Otherwise a row may be given any number of them.
  Reading<std::vector<Index>> chosen{};
  Reading<std::string> text{};
  Reading<double> confidence{};
  // If not empty, a class for each row, to put in the target column. An empty one leaves the cell.
  std::span<const std::string> answers{};
  // Whether the classes are clusters, which have a column of their own and no confidence.
  bool are_clusters = false;
};

// Takes the results of a file's rows, a batch at a time. Until commit(), an earlier file stays as
// it was.
class ResultWriter {
 public:
  virtual ~ResultWriter() = default;
  // `more` columns follow the results.
  virtual void add(const Table& table, const Results& results,
                   std::span<const OutputColumn> more) = 0;
  virtual void commit() = 0;
};

// Some rows of a table, for a person to label.
struct Sheet {
  const Table& table;
  std::span<const Index> rows;
  // These follow the table's columns but its target. The last is for the answers.
  std::vector<OutputColumn> added;
  std::span<const std::string> classes;
  // The sheet that this one replaces, and those of its rows that are kept as they are.
  const Table* earlier = nullptr;
  std::span<const Index> kept_rows{};
};

// One file format. Each function after `read` may be null, for something that the format cannot do.
struct Format {
  // As in "it is LIBSVM text".
  std::string_view description;
  // Output files with these endings are of this format.
  std::vector<std::string_view> extensions{};
  // Whether FILE.EXTENSION:PART names a part of such a file.
  bool has_parts = false;
  // Whether the host reads and writes it.
  bool is_hosted = false;

  // Whether its files are arrays of numbers, and not tables.
  bool has_arrays = false;
  // From the source's head and options. It may extend the head, but takes nothing.
  bool (*recognizes)(Source&) = nullptr;
  Table (*read)(Source&, const ReadRequest&) = nullptr;
  LabelFile (*read_labels)(Source&) = nullptr;

  void (*read_batches)(Source&, const ReadRequest&, BatchSize, const VisitBatch&) = nullptr;
  // Why this file cannot be read so after all; empty if it can.
  Phrase (*batch_obstacle)(const Source&) = nullptr;
  // The memory that reading it whole takes, where its size on disk does not tell.
  double (*memory_needed)(const Source&) = nullptr;

  std::unique_ptr<ResultWriter> (*open_writer)(const std::filesystem::path&) = nullptr;
  std::string (*sheet_bytes)(const Sheet&, const std::filesystem::path&) = nullptr;
};

// Each is defined in a file or folder of its own, and listed in registry.cpp.
Format arff_format();
Format delimited_format();
Format folder_format();
Format libsvm_format();
Format mat_format();
Format npy_format();
// Whether the source is a folder with Parquet files, no images and few documents.
bool holds_parquet_parts(const Source& source);

// Those that only a host can read and write.
std::vector<Format> hosted_formats();
// Those that are often given, and get a message of what to do instead.
std::vector<Format> unsupported_formats();

// The name's ending in lower case, without a last ".gz".
std::string extension_of(const std::filesystem::path& path);

}  // namespace ulmus

// Tables, arrays, LIBSVM text and folders of images on disk. docs/data.md has the rules.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ulmus/colleagues.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

// An empty field is worked out from the file. A column is named by its header or its position
// from 1.
struct ReadOptions {
  Task task = Task::classify;
  // The target column; by default the last. "none" says that there is none.
  std::optional<std::string> target{};
  // Each holds one label per row, or is a sheet with a ulmus_row column. Later ones win, but
  // among the people that sheets name, the majority does.
  std::vector<std::string> label_files{};
  // Targets that mean "no label", besides an empty cell and a spreadsheet's errors.
  std::vector<std::string> unlabeled{"?", "NA", "NaN", "N/A", "n/a", "<NA>", "NULL", "null", "\\N"};
  std::vector<std::string> ignore{};
  std::vector<std::string> categorical{};
  std::optional<char> separator{};  // ' ' stands for any run of blanks.
  std::optional<char> decimal{};
  std::optional<bool> header{};
  std::string encoding = "UTF-8";
  // Neither put an apostrophe before text that a spreadsheet would run, nor take one off.
  bool verbatim = false;
  // Columns to read as dates.
  std::vector<std::string> date{};
  // Cells that mean a missing feature, besides the usual ones.
  std::vector<std::string> missing{};
  // The first index of LIBSVM text: 0 or 1.
  std::optional<int> index_base{};
  // Columns to read as free text, and as the paths of images.
  std::vector<std::string> text{};
  std::vector<std::string> image{};
  // A pretrained encoder's name or folder, or "none". Only the Python package has encoders.
  std::string encoder{};
  // The only classes allowed. Beside a column of text, their names also count as labels.
  std::vector<std::string> classes{};
  // The columns that give Provenance::entity and Provenance::time. The first is no feature.
  std::optional<std::string> group{};
  std::optional<std::string> order{};
  // What encloses a cell of delimited text: by default a double quote, or '\0' for nothing.
  std::optional<char> quote{};
  // Whether data without a label is refused, before any text or image is encoded.
  bool needs_labels = false;
  // Files of further rows with their labels. Those follow the file's own rows in samples() and
  // labels(), and are never written.
  std::vector<std::string> learn_from{};
  // Whether the rows are read to get labels. A last column without gaps is then no target, if those
  // files have one more.
  bool awaits_labels = false;
};

// The columns and target that a model or a training file has, for reading further rows like them.
struct Layout {
  std::vector<Column> columns{};
  std::string target{};
  // Whether to read the labels too.
  bool with_labels = false;
  // A label that spells one of these is that class, whatever else it might mean.
  std::vector<std::string> classes{};
};

// Further columns to write beside a model's results. docs/trust.md describes them.
struct Extras {
  bool probabilities = false;
  std::optional<double> accept{};
  bool explain = false;
  std::optional<double> interval{};
};

// Throws OptionError if they do not suit the task, or the format of the `output`.
ULMUS_API void check_extras(const Extras& extras, Task task,
                            const std::filesystem::path& output = {});

struct Clustering;
struct DataFileContents;

class ULMUS_API DataFile {
 public:
  // `source` is a path, "-" for standard input, or "FILE.mat:VARIABLE". Throws FileError.
  explicit DataFile(const std::string& source, const ReadOptions& options = {},
                    const std::optional<Layout>& layout = {}, const Context& context = {});

  // The same, unless the context's memory could not fit a model to all rows of delimited text or
  // Parquet. It then holds a sample, which labels().sampling describes. write() gives the other
  // rows the model's results, a batch at a time. Room is left for the libraries that write any
  // `output`.
  static DataFile within_memory(const std::string& source, const ReadOptions& options,
                                const Context& context, std::uint64_t seed = 0,
                                const std::filesystem::path& output = {});

  // A view of memory that this object owns.
  Samples samples() const;
  const Labels& labels() const;
  // The rows whose image could not be read. They are written without a result.
  std::vector<Index> unreadable_rows() const;
  // How the file was read.
  const Summary& summary() const;
  // The rows for one of several people. Throws OptionError for a bad name or part.
  Assignment assignment(const Annotator& annotator) const;

  // Writes the rows with what label() gave them; "-" is standard output. The file is replaced
  // whole, or left as it was.
  Summary write(const Context& context, const std::filesystem::path& path, const Labeling& labeling,
                const Extras& extras = {}) const;
  // The same with what cluster() gave them.
  Summary write(const Context& context, const std::filesystem::path& path,
                const Clustering& clustering) const;

  // Writes some rows as a sheet whose target column is to be filled in; see
  // ReadOptions::label_files. Throws OptionError rather than replace a sheet that holds answers.
  // `provenance` says how each was asked for. Without it, they were picked by hand. An
  // `annotator` is the person who is to answer, and any `guesses` are shown to them.
  void write_sheet(const std::filesystem::path& path, std::span<const Index> rows,
                   std::span<const Provenance> provenance = {}, const std::string& annotator = {},
                   std::span<const std::string> guesses = {}) const;
  // The same for a review of these rows, with their labels filled in, to be corrected. Rows on
  // which people disagree come first.
  void write_review(const std::filesystem::path& path, const Review& review) const;

 private:
  explicit DataFile(DataFileContents contents);

  std::shared_ptr<const DataFileContents> data_;
};

// Throws FileError if `path` could not be written, so that a long run can fail before it starts.
ULMUS_API void check_writable(const std::filesystem::path& path);

// Throws OptionError if replacing the file would lose a person's work: it is an image, a sheet with
// answers, or results that were changed since they were written.
ULMUS_API void check_replaceable(const std::filesystem::path& path,
                                 const ReadOptions& options = {});

// From now on, no file that this process writes is open to users who cannot read all of `inputs`.
// No other thread may be writing one.
ULMUS_API void limit_output_access(const std::vector<std::filesystem::path>& inputs);

}  // namespace ulmus

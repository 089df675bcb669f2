// Rows as a file or a frame holds them, before any column has a meaning. Every reader makes one,
// and schema/ applies the rules to it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ulmus/message.hpp"
#include "ulmus/samples.hpp"

namespace ulmus {

// How the source stores a column.
enum class CellType {
  number,
  text,      // Still to be understood: it may spell numbers, categories or missing values.
  category,  // Text that the source declares to be categories, as it stands.
  image,     // Text that the source knows to be the paths of images.
  document,  // Likewise, of documents.
};

// Documents are a column of texts by this name, so that no model takes their paths for them.
inline constexpr std::string_view document_column = "text";

struct Field {
  std::string name{};  // Empty where the table has no header.
  CellType type = CellType::text;
  // As for strptime(), up to any seconds, if the source declares one.
  std::string date_format{};

  std::string feature_name() const {
    return type == CellType::document ? std::string(document_column) : name;
  }
};

// The cells of the columns that a table `has_text` for. Any thread may read them.
class TextCells {
 public:
  virtual ~TextCells() = default;

  // Without quotes and padding.
  virtual std::string_view cell(Index row, Index column) const = 0;
  // With the padding that its quotes held, for writing it again.
  virtual std::string_view padded_cell(Index row, Index column) const { return cell(row, column); }
  // The same, for a source that would keep what it spells for a view.
  virtual std::string copied_cell(Index row, Index column) const {
    return std::string(padded_cell(row, column));
  }
  // Whether there is no cell at all, which some sources tell from an empty text.
  virtual bool is_null(Index row, Index column) const { return cell(row, column).empty(); }
  // The row's line in its file; 0 if rows have none.
  virtual Index line(Index /*row*/) const { return 0; }
  // Where the row or its cell is, if it was joined from another file.
  virtual std::optional<Place> place_elsewhere(Index /*row*/,
                                               std::optional<Index> /*column*/) const {
    return std::nullopt;
  }
  // False if no cell has a point or a comma, where that can be seen without reading them.
  virtual bool may_have_decimals() const { return true; }
  // A shortcut for the usual cells: out[j] may become the plain number in columns[j], and is NaN
  // where cell() must be asked. False if there is no shortcut.
  virtual bool read_short_decimals(Index /*row*/, std::span<const Index> /*columns*/,
                                   std::span<double> /*out*/) const {
    return false;
  }
};

// How a text file is spelt. Output follows its input's.
struct Dialect {
  char separator = ',';
  char decimal = '.';
  std::string encoding = "UTF-8";
  bool byte_order_mark = false;
  bool crlf = false;
  // See ReadOptions::verbatim.
  bool verbatim = false;
  // Whether a class such as 2.1 is a code, which keeps its point beside decimal commas.
  bool classes_keep_points = false;
  // False if the source is no delimited text. An output's name then chooses the separator.
  bool has_separator = true;
  char quote = '"';  // See ReadOptions::quote.
};

// Labels that a file holds apart from any table, as it spells them.
struct LabelList {
  // Only one of these two is filled.
  std::vector<std::string> cells{};
  std::vector<double> numbers{};
  std::vector<Index> array_shape{};  // Empty for a list of lines, whose first may be a header.
  std::vector<Index> lines{};        // Each cell's line, in a text file.
  char decimal = '.';
  bool from_matlab = false;  // Which flattens a matrix column by column, and not row by row.

  Index size() const { return std::ssize(cells) + std::ssize(numbers); }
};

// Spells an array's element at a row-major position, where a double would round it.
using ExactElements = std::function<std::string(Index)>;

using Numbers = std::variant<Matrix<float>, Matrix<double>, SparseMatrix>;

enum class Origin {
  file,   // Columns of any kind, among them perhaps the target.
  array,  // Like numbers, which are never taken for ids, and are not written out again.
  frame,  // As `file`, but the labels come apart, and every column keeps its position.
};

struct Table {
  Origin origin = Origin::file;
  std::vector<Field> fields{};
  // The row count, or the height and width of a cube of pixels.
  std::vector<Index> row_shape{};
  // If any field is of numbers, this has a column for every field. NaN is a missing value.
  Numbers numbers{};
  ExactElements exact{};
  // Set unless the table is an array.
  std::shared_ptr<const TextCells> text{};
  std::optional<LabelList> labels{};
  // An array's number of axes.
  Index n_axes = 2;

  // Where it is a batch: the rows before it in its file, and whether more follow.
  Index first_row = 0;
  bool continues = false;

  std::optional<Sampling> sampling{};  // Where it is a sample of its file's rows.
  // As in Context. A cell may stand for many numbers, so the limit outlasts the reading.
  std::optional<std::int64_t> max_memory{};

  // What writing the rows again takes.
  std::string path{};
  std::vector<std::vector<std::string>> title{};  // The lines above the header, cut into cells.
  std::vector<std::string> header{};              // As the source has it; empty if there is none.
  std::vector<std::vector<std::string>> subheaders{};  // Rows of units and the like below it.
  Dialect dialect{};
  std::shared_ptr<void> original{};  // What a host keeps of a file that it read.
  Index n_total_rows = 0;            // They follow rows(), and get no result.
  // Whether its worksheet holds notes besides, and whether its workbook holds other worksheets.
  bool has_notes = false;
  bool has_other_parts = false;
  // False if JSON objects leave open which key is the last, or an export has several labels.
  bool has_last_column = true;
  // These four are set with the columns' meaning.
  std::optional<Index> target_column{};
  std::vector<Index> tag_columns{};  // In place of a target: a column of 0 and 1 for each tag.
  std::set<Index> unreadable_rows{};
  std::map<Index, std::string> unused_labels{};  // What was given for those rows.

  // What the reader has to say.
  Summary summary{};

  Index rows() const { return row_shape[0] * (row_shape.size() > 1 ? row_shape[1] : 1); }
  Index cols() const { return std::ssize(fields); }
  // A file spells even its numbers, for outputs and sheets, and for options that read them as text.
  bool has_text(Index column) const {
    return origin == Origin::file || fields[column].type != CellType::number;
  }
  // Whether the rows are a folder's files, with their paths in the only field.
  bool lists_files() const {
    return cols() == 1 &&
           (fields[0].type == CellType::image || fields[0].type == CellType::document);
  }
  bool lists_documents() const { return lists_files() && fields[0].type == CellType::document; }
  std::vector<std::string> names() const;
  // The field with exactly this name.
  std::optional<Index> field_named(std::string_view name) const;
  // The row's position in its file.
  Index position(Index row) const { return sampling ? sampling->positions[row] : first_row + row; }
  // The reverse; -1 if the table lacks that row.
  Index row_at(Index wanted) const;
  Place place(Index row) const;
  Place place(Index row, Index column) const;
  // A number in its shortest spelling, with NaN as an empty text. Not for sparse numbers.
  std::string number_cell(Index row, Index column) const;
};

// Such a column is no feature, whoever wrote it.
inline bool is_ulmus_column(std::string_view name) { return name.starts_with("ulmus_"); }

}  // namespace ulmus

// What the Python package lends the library: formats, encoders and pages. The native command has
// no host. Every function may throw Error.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/array.hpp"
#include "io/delimited/records.hpp"
#include "io/mat/file.hpp"
#include "io/output_columns.hpp"
#include "io/typed_columns.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

struct Embeddings {
  Matrix<float> values{};  // A row for each cell.
  // The cells that could not be read, and why. Their rows are zeros.
  std::map<Index, std::string> faults{};
  Index n_cached = 0;
  double white = 0;  // As in Column.
};

struct Encoder {
  ColumnKind kind = ColumnKind::text;
  std::string name{};
  std::string fingerprint{};
  // `white` is as in Column, or empty to let these images settle it.
  std::function<Embeddings(const Context&, std::span<const std::string> cells,
                           std::optional<double> white, Summary&)>
      encode{};
  // For texts alone: keeps the network in memory between calls.
  std::function<void()> keep_loaded{};
  std::string short_name{};  // Without the commit that pins it.
  std::string reason{};      // As in DefaultEncoder, if it is one.
};

struct DefaultEncoder {
  std::string name{};
  std::string reason{};  // Why it suits the cells, in a few words.
};

struct Worksheet {
  CellRows rows{};
  // The mark that its numbers are spelt with. If all are whole, its texts may have either.
  std::optional<char> decimal{};
  std::shared_ptr<void> original{};  // For write_table().
  Summary summary{};
  bool has_header = false;  // Whether the workbook declares that its first row is one.
  // As in Table.
  bool has_notes = false;
  bool has_other_parts = false;
};

// Some or all rows of a Parquet or JSON Lines file.
struct TypedBatch {
  std::vector<TypedColumn> columns{};
  std::vector<Index> lines{};  // Empty if the format has none.
  bool continues = false;
  std::shared_ptr<void> original{};  // For write_table().
  Summary summary{};
  bool has_last_column = true;  // As in Table.
};

// Makes one Parquet file of several, which wait on disk.
struct ParquetJoiner {
  std::function<void(const std::string& file)> add;
  // Once all are added: the joined file's next bytes, or none at its end.
  std::function<std::string()> next_piece;
};

// From the bytes of a document whose name ends in `extension`, to its text, which may stop after
// `enough` bytes. `encoding` is for one that declares none.
using ExtractText =
    std::function<std::string(const std::string& extension, const std::string& bytes,
                              const std::string& encoding, std::size_t enough)>;

// From the report's facts, as JSON, to its HTML.
using DrawReport = std::function<std::string(const std::string& facts)>;

// What the labelling page's server asks of the core. Texts are JSON, and any thread may call.
struct PageCalls {
  std::string about;
  bool opens_browser;
  std::function<void(const std::string& url)> on_ready;
  std::function<std::string(const std::string& request)> reply;
  std::function<std::string()> map;
  std::function<std::string(Index row, Index column)> image_path;
  // The report, the model or the labelled rows, as the name's ending calls for.
  std::function<void(const std::string& path)> write;
  // Makes the calls that are running throw.
  std::function<void()> stop;
};

// Returns when the process is interrupted, and no call is running.
using ServePage = std::function<void(const PageCalls&)>;

class Host {
 public:
  virtual ~Host() = default;

  // How to get the packages that this extra lacks.
  virtual std::string installing(const std::string& extra) const = 0;

  // The one for these texts or images' paths. Empty if its libraries are not installed.
  virtual std::optional<DefaultEncoder> default_encoder(
      ColumnKind kind, std::span<const std::string> cells) const = 0;
  // The encoder may turn out to be of the other kind. `fingerprint` is the one that a model had, if
  // it is for that model's rows.
  virtual Encoder open_encoder(ColumnKind kind, const std::string& name,
                               const std::string& fingerprint) const = 0;

  // In these, a number that the host must give as text is spelt with the mark `decimal`, and a file
  // that would take over `max_bytes` of memory is refused.
  virtual Worksheet read_worksheet(const std::string& bytes, const std::string& part, char decimal,
                                   double max_bytes) const = 0;
  virtual TypedBatch read_json(const std::string& text, char decimal) const = 0;
  // The file or the folder of parts at `path`. Without a path, these `bytes`.
  virtual TypedBatch read_parquet(const std::string& bytes, const std::string& path, char decimal,
                                  double max_bytes) const = 0;
  // Each call of the result reads the next batch, of about `batch_bytes` and at most `max_rows`.
  virtual std::function<TypedBatch()> open_parquet(const std::string& path, Index batch_bytes,
                                                   Index max_rows, char decimal) const = 0;
  // The memory that read_parquet() takes for a file or a folder.
  virtual double parquet_bytes(const std::string& path) const = 0;

  // The bytes of a file whose name ends in `extension`.
  virtual std::string write_table(const std::string& extension, const OutputTable& table) const = 0;

  // The parts wait in the `folder`, or with an empty one in that of temporary files.
  virtual ParquetJoiner open_parquet_joiner(const std::string& folder) const = 0;

  virtual MatFile open_mat(const std::string& path) const = 0;

  // These throw at once if their libraries are not installed.
  virtual ExtractText open_documents() const = 0;
  virtual DrawReport open_report() const = 0;
  // Also throws at once if the port is taken, or if the `proxy` is neither empty nor an address.
  virtual ServePage open_page(int port, const std::string& proxy) const = 0;
};

// Null unless one was set.
const Host* host();
// Call it once, before anything is read. `lender` must last as long as the process.
ULMUS_API void set_host(const Host& lender);

// The advice for a command that lacks an extra of the Python package, such as "text".
Phrase installing(const std::string& extra);

}  // namespace ulmus

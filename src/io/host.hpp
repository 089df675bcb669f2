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
#include "io/mat/file.hpp"
#include "io/output_columns.hpp"
#include "ulmus/context.hpp"

namespace ulmus {

struct Embeddings {
  Matrix<float> values{};  // A row for each cell.
  // The cells that could not be read, and why. Their rows are zeros.
  std::map<Index, std::string> faults{};
  Index n_cached = 0;
};

struct Encoder {
  ColumnKind kind = ColumnKind::text;
  std::string name{};
  std::string fingerprint{};
  std::function<Embeddings(const Context&, std::span<const std::string> cells, Summary&)> encode{};
};

// A sheet or a table of records, as comma-separated text with a record for each of its lines.
struct HostTable {
  std::string text{};
  // If set, the first record is a header that the file holds apart from its lines.
  bool has_names = false;
  // Whether any number has a decimal mark. If none has, its texts may have either.
  bool has_fractions = true;
  std::vector<Index> categorical{};  // The columns that the file declares to be categories.
  std::shared_ptr<void> original{};  // For write_table().
};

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

  // An empty `name` asks for the default for `kind`. Empty if the libraries that it needs are not
  // installed. An encoder that is asked for by name may be of either kind.
  virtual std::optional<Encoder> open_encoder(ColumnKind kind, const std::string& name) const = 0;

  // `format` is "workbook", "parquet" or "jsonl". Numbers are spelt with the mark `decimal`.
  virtual HostTable read_table(const std::string& format, const std::string& bytes,
                               const std::string& part, char decimal, Summary& summary) const = 0;
  // The bytes of a file whose name ends in `extension`.
  virtual std::string write_table(const std::string& extension, const OutputTable& table) const = 0;

  virtual MatFile open_mat(const std::string& path) const = 0;

  // Throws at once if its libraries are not installed.
  virtual DrawReport open_report() const = 0;
  // Also throws at once if the port is taken.
  virtual ServePage open_page(int port) const = 0;
};

// Null unless one was set.
const Host* host();
// Call it once, before anything is read. `lender` must last as long as the process.
ULMUS_API void set_host(const Host& lender);

}  // namespace ulmus

#include "io/documents.hpp"

#include "core/execution.hpp"
#include "core/file_access.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/first_bytes.hpp"
#include "io/host.hpp"
#include "io/recoding.hpp"
#include "io/source.hpp"

namespace ulmus {
namespace {

constexpr std::uintmax_t max_document_bytes = std::uintmax_t{100} << 20U;
constexpr std::size_t max_document_text = std::size_t{256} << 10U;
constexpr Index max_named_documents = 10;

std::string document_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const bool is_file = is_regular_file(path, error);
  if (error) fail("cannot open it: {}", error.message());
  if (!is_file) fail("it is not a file");
  const std::uintmax_t size = file_size(path, error);
  if (size > max_document_bytes) fail("the file is larger than 100 MiB");
  if (size == 0) fail("the file is empty");
  std::string bytes;
  InputFile(path).read(size, bytes);
  return bytes;
}

class DocumentReader {
 public:
  explicit DocumentReader(const ReadOptions& options) : options_(options) {}

  // Throws if the libraries for this file are missing, which is no fault of the file.
  void prepare_for(const std::filesystem::path& path) {
    if (is_plain_text(path) || extract_) return;
    if (host() == nullptr) {
      fail(phrase("{} files need Python's libraries", extension_of(path)),
           {phrase("use the command from pip install 'ulmus[documents]'")});
    }
    extract_ = host()->open_documents();
  }

  std::string text_of(const std::filesystem::path& path) const {
    std::string text = document_bytes(path);
    if (is_plain_text(path)) {
      text = decoded(std::move(text));
    } else {
      text = extract_(extension_of(path), text, options_.encoding, max_document_text);
    }
    constexpr std::string_view blanks = " \t\r\n\f";
    const std::size_t start = text.find_first_not_of(blanks);
    if (start == std::string::npos) fail("it has no text");
    const std::string_view kept =
        first_bytes(std::string_view(text).substr(start), max_document_text);
    return std::string(kept.substr(0, kept.find_last_not_of(blanks) + 1));
  }

 private:
  static bool is_plain_text(const std::filesystem::path& path) {
    return extension_of(path) == ".txt" || extension_of(path) == ".md";
  }

  // The option holds for the whole folder, so it is no advice for one odd file.
  std::string decoded(std::string bytes) const {
    try {
      std::string text = recode(std::move(bytes), options_.encoding, "UTF-8");
      take_dialect(text, options_);
      return text;
    } catch (const Error& error) {
      if (error.message().code != MessageCode::bad_data) throw;
      fail(error.message().cause,
           {phrase("save it as {}", printable(options_.encoding)),
            phrase("name the encoding of all the texts with {}, such as windows-1252",
                   option("encoding"))});
    }
  }

  const ReadOptions& options_;
  ExtractText extract_;
};

}  // namespace

void read_documents(const Context& context, const ReadOptions& options, Table& table) {
  if (table.fields.empty() || table.fields[0].type != CellType::document) return;
  const auto path_of = [&](Index row) {
    return std::filesystem::path(table.path) / table.text->cell(row, 0);
  };
  DocumentReader reader(options);
  for (Index row = 0; row < table.rows(); ++row) reader.prepare_for(path_of(row));
  std::vector<std::string> texts(table.rows());
  std::vector<Message> faults;
  Progress progress(context, "Reading", table.rows());
  for (Index row = 0; row < table.rows(); ++row) {
    try {
      texts[row] = reader.text_of(path_of(row));
      // A report or a reason quotes the text.
      limit_by_part(table.path, table.text->cell(row, 0));
    } catch (const Error& error) {
      if (error.message().code != MessageCode::bad_data) throw;
      faults.push_back(error.message());
      faults.back().place.file = printable(path_of(row).string());
      table.unreadable_rows.insert(row);
    }
    progress.advance();
  }
  if (std::ssize(faults) == table.rows()) {
    Phrase cause = phrase("no document can be read; the first, {}: ", faults[0].place.file);
    cause.insert(cause.end(), faults[0].cause.begin(), faults[0].cause.end());
    fail(std::move(cause), faults[0].advice);
  }
  const Index n_named = std::min(std::ssize(faults), max_named_documents);
  for (auto& [code, place, cause, advice] : std::span(faults).first(n_named)) {
    cause.emplace_back(", so it is not labelled");
    warn(table.summary, place, cause, advice);
  }
  if (const Index more = std::ssize(faults) - n_named; more > 0)
    warn(table.summary, {}, phrase("{} more cannot be read either", counted(more, "document")));
  table.documents = std::make_shared<const std::vector<std::string>>(std::move(texts));
}

}  // namespace ulmus

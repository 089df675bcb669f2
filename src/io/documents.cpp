#include "io/documents.hpp"

#include "core/execution.hpp"
#include "core/file_access.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/host.hpp"
#include "io/recoding.hpp"
#include "io/source.hpp"
#include "system/files.hpp"

namespace ulmus {
namespace {

constexpr std::uintmax_t max_document_bytes = std::uintmax_t{100} << 20U;
constexpr std::size_t max_document_text = std::size_t{256} << 10U;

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
           {installing("documents")});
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

Documents read_documents(const Context& context, const ReadOptions& options,
                         const std::filesystem::path& base, std::span<const std::string> paths) {
  DocumentReader reader(options);
  for (const std::string& path : paths) reader.prepare_for(path);
  const std::filesystem::path folder = os::normal_path(base / "." / "");
  Documents documents{std::vector<std::string>(paths.size())};
  Progress progress(context, "Reading", std::ssize(paths));
  for (Index k = 0; k < std::ssize(paths); ++k) {
    try {
      documents.texts[k] = reader.text_of(paths[k]);
      // A report or a reason quotes the text.
      limit_by_part(folder, os::normal_path(paths[k]).lexically_relative(folder));
    } catch (const Error& error) {
      if (error.message().code != MessageCode::bad_data) throw;
      documents.faults[k] = error.message();
    }
    progress.advance();
  }
  return documents;
}

}  // namespace ulmus

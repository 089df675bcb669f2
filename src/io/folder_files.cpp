#include "io/folder_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/named_files.hpp"
#include "system/files.hpp"
#include "ulmus/folders.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

// A folder of Parquet parts may hold a README, a licence and a few notes.
constexpr Index max_documents_per_part = 10;

struct FilesOfKind {
  std::vector<std::string> readable;
  std::vector<std::string> of_other_types;
};

struct FoundFiles {
  FilesOfKind images;
  FilesOfKind documents;
};

// What systems, file servers and Word leave beside the files.
bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX" ||
         name == "@eaDir" || name == "Thumbs.db";
}

// A browser saves the pictures and frames of NAME.html in NAME_files.
bool belongs_to_page(const fs::path& folder) {
  constexpr std::string_view ending = "_files";
  const std::string path = folder.string();
  if (!path.ends_with(ending)) return false;
  const std::string page = path.substr(0, path.size() - ending.size());
  std::error_code missing;
  return fs::exists(page + ".html", missing) || fs::exists(page + ".htm", missing);
}

bool is_other_photo(const fs::path& path) {
  static const std::set<std::string> endings{".avif", ".jxl", ".svg", ".dng",
                                             ".cr2",  ".cr3", ".nef", ".arw"};
  return endings.contains(extension_of(path));
}

bool is_other_document(const fs::path& path) {
  static const std::set<std::string> endings{".doc", ".odt",  ".rtf",  ".pages",
                                             ".msg", ".mbox", ".pptx", ".epub"};
  return endings.contains(extension_of(path));
}

// Whether a file starts as Ulmus's results, sheets, reports, summaries, graphs or models do.
bool is_own_output(const fs::path& path) {
  std::error_code unknown;
  if (!is_regular_file(path, unknown)) return false;
  std::array<char, 1024> buffer{};
  std::ifstream file(path, std::ios::binary);
  file.read(buffer.data(), buffer.size());
  const std::string_view head(buffer.data(), file.gcount());
  std::string_view rest = head;
  std::string header(take_line(rest));
  std::ranges::replace_if(
      header, [](char c) { return c == ';' || c == '\t'; }, ',');
  const std::vector<std::string_view> names = split(header, ',');
  return std::ranges::any_of(
             std::array{"ulmus_predicted", "ulmus_cluster", "ulmus_row"},
             [&](std::string_view own) { return std::ranges::count(names, own) > 0; }) ||
         head.find(": Ulmus report</title>") != std::string_view::npos ||
         head.starts_with("{\n  \"estimate\": ") || head.starts_with("%%MatrixMarket") ||
         head.find("{\"__metadata__\"") == 8;
}

// Standard output counts, as a shell has just made its file, which is still empty.
bool serves_this_run(const fs::path& path, const ReadOptions& options) {
  const std::optional<os::FileStatus> file = os::status_of(path);
  const auto is_same = [&](const std::string& other) {
    return os::is_same_file(file, os::status_of(other));
  };
  return is_same("/dev/stdout") || is_same("/dev/stderr") ||
         std::ranges::any_of(options.label_files, is_same) ||
         std::ranges::any_of(options.learn_from, is_same);
}

std::vector<std::string>* list_for(const fs::path& path, const ReadOptions& options,
                                   FoundFiles& found) {
  if (is_image_name(path.string())) return &found.images.readable;
  if (is_other_photo(path)) return &found.images.of_other_types;
  if (is_other_document(path)) return &found.documents.of_other_types;
  const bool is_row =
      is_document_name(path.string()) && !serves_this_run(path, options) && !is_own_output(path);
  return is_row ? &found.documents.readable : nullptr;
}

// Links are followed, but each folder is entered once.
FoundFiles find_files(const fs::path& root, const ReadOptions& options) {
  FoundFiles found;
  std::set<fs::path> entered{os::real_path(root)};
  for (fs::recursive_directory_iterator entry(root,
                                              fs::directory_options::follow_directory_symlink);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const fs::path& path = entry->path();
    std::error_code broken_link;
    const bool is_folder = entry->is_directory(broken_link);
    if (is_hidden(path.filename().string()) ||
        (is_folder && !entered.insert(os::real_path(path)).second)) {
      entry.disable_recursion_pending();
    } else if (auto* list = is_folder ? nullptr : list_for(path, options, found)) {
      list->push_back(path.lexically_relative(root).generic_string());
    }
  }
  return found;
}

bool is_part_of_page(const fs::path& root, const fs::path& path) {
  return path.has_parent_path() && belongs_to_page(root / path.parent_path());
}

// A document that shares an image's name is its caption or its annotations, and does not count.
// Nor do the files of a saved page.
bool has_more_documents(const fs::path& root, const FoundFiles& found) {
  std::multiset<fs::path> images;
  for (const fs::path path : found.images.readable) {
    if (!is_part_of_page(root, path)) images.insert(path.stem());
  }
  return std::ranges::count_if(found.documents.readable, [&](const fs::path& path) {
           return !images.contains(path.stem()) && !images.contains(path.stem().stem());
         }) > std::ssize(images);
}

bool has_column(const Layout& layout, std::string_view name) {
  return std::ranges::count(layout.columns, name, &Column::name) > 0;
}

// Settles which of the two kinds the rows are, and says so if there are both.
bool takes_documents(const fs::path& root, const FoundFiles& found, const ReadRequest& request,
                     Summary& summary) {
  const Index n_images = std::ssize(found.images.readable);
  const Index n_documents = std::ssize(found.documents.readable);
  if (n_images == 0 || n_documents == 0) return n_documents > 0;
  const ReadOptions& options = request.options;
  const bool is_open = !request.layout && options.image.empty() && options.text.empty();
  bool documents = options.image.empty();
  const char* reason = "as asked";
  if (request.layout) {
    documents = has_column(*request.layout, document_column);
    reason = "to suit the model";
  } else if (is_open) {
    documents = has_more_documents(root, found);
    reason = "as the commoner kind is taken, not counting captions and saved pages' pictures";
  }
  const std::string images_text = counted(n_images, "image");
  const std::string documents_text = counted(n_documents, "document");
  Message message{.code = MessageCode::note,
                  .cause = phrase("Took the folder's {} and passed over its {}, {}",
                                  documents ? documents_text : images_text,
                                  documents ? images_text : documents_text, reason)};
  if (is_open) {
    message.advice = {phrase("for the {}, use {}", documents ? "images" : "documents",
                             option(documents ? "image" : "text", "file"))};
  }
  add(std::move(message), summary);
  return documents;
}

}  // namespace

FolderFiles list_folder(const fs::path& root, const ReadRequest& request, Summary& summary) {
  FoundFiles found;
  try {
    found = find_files(root, request.options);
  } catch (const fs::filesystem_error& error) {
    fail("cannot read all of the folder: {}", error.code().message());
  }
  std::erase_if(found.documents.readable,
                [&](const std::string& path) { return is_part_of_page(root, path); });
  const Phrase convert_images = phrase("save images as JPEG, PNG, WebP or TIFF");
  const Phrase convert_documents = phrase("save documents as .txt, .html, .eml, .pdf or .docx");
  const bool documents = takes_documents(root, found, request, summary);
  auto& [paths, unread] = documents ? found.documents : found.images;
  if (paths.empty()) {
    fail(phrase("the folder has no images or documents that can be read"),
         {convert_images, convert_documents});
  }
  std::ranges::sort(paths);
  std::ranges::sort(unread);
  if (!unread.empty()) {
    warn(summary, {},
         phrase("{} of other types are passed over: {}", documents ? "documents" : "images",
                shown_list(unread)),
         {documents ? convert_documents : convert_images});
  }
  return {documents ? CellType::document : CellType::image, std::move(paths)};
}

bool holds_parquet_parts(const Source& source) {
  Index n_parts = 0;
  Index n_documents = 0;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(source.path(), unreadable), end;
       source.is_folder() && entry != end; entry.increment(unreadable)) {
    if (is_image_name(entry->path().string())) return false;
    n_parts += extension_of(entry->path()) == ".parquet" ? 1 : 0;
    n_documents += is_document_name(entry->path().string()) ? 1 : 0;
  }
  return n_parts > 0 && n_documents <= max_documents_per_part * n_parts;
}

bool is_document_of(const fs::path& path, const std::string& source) {
  std::error_code unknown;
  const fs::path target = os::real_path(path);
  return fs::is_directory(source, unknown) && is_document_name(target.string()) &&
         (os::is_within(target, source) ||
          os::is_within(os::normal_path(path).parent_path(), source)) &&
         is_regular_file(target, unknown) && file_size(target, unknown) > 0 &&
         !is_own_output(target);
}

}  // namespace ulmus

// Files that are often mistaken for a data file.
#include <string_view>
#include <vector>

#include "core/messages.hpp"
#include "io/format.hpp"
#include "io/named_files.hpp"

namespace ulmus {
namespace {

// A workbook is a zip archive too, under any other name.
bool is_archive(Source& source) {
  const std::string extension = extension_of(source.path());
  return source.head().starts_with("PK\x03\x04") && (extension == ".zip" || extension == ".npz");
}

std::string_view archive_refusal(const Source& source) {
  return extension_of(source.path()) == ".npz"
             ? "this is a .npz archive; unzip it and use its .npy files"
             : "this is a zip archive; unzip it first";
}

bool is_one_image(Source& source) { return !source.is_folder() && is_image_name(source.path()); }

std::string_view image_refusal(const Source& /*source*/) {
  return "this is one image; give a folder of them, or a table of their paths";
}

// Text and Markdown may be tables.
bool is_one_document(Source& source) {
  const std::string extension = extension_of(source.path());
  return source.head().starts_with("%PDF-") || extension == ".docx" || extension == ".eml";
}

std::string_view document_refusal(const Source& /*source*/) {
  return "this is one document; give a folder of them";
}

bool is_model(Source& source) {
  return source.head().size() > 8 && source.head().substr(8).starts_with("{\"__metadata__\"");
}

std::string_view model_refusal(const Source& /*source*/) {
  return "this is a model file, where a data file is expected";
}

template <std::string_view (*Refusal)(const Source&)>
Format refused(std::string_view description, bool (*recognizes)(Source&)) {
  return {.description = description,
          .recognizes = recognizes,
          .read = [](Source& source, const ReadRequest& /*request*/) -> Table {
            fail("{}", Refusal(source));
          },
          .read_labels = [](Source& source) -> LabelFile { fail("{}", Refusal(source)); }};
}

}  // namespace

std::vector<Format> unsupported_formats() {
  return {refused<archive_refusal>("a zip archive", is_archive),
          refused<image_refusal>("an image", is_one_image),
          refused<document_refusal>("a document", is_one_document),
          refused<model_refusal>("a model", is_model)};
}

}  // namespace ulmus

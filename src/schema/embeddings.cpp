#include "schema/embeddings.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "io/folder_files.hpp"
#include "io/host.hpp"
#include "io/image_files.hpp"
#include "schema/columns/boilerplate.hpp"
#include "schema/columns/columns.hpp"
#include "schema/columns/markup.hpp"

namespace ulmus {
namespace {

// What the host calls the encoder that compares images by their pixels.
constexpr const char* pixel_encoder = "pixels";

// Without the commit that pins it.
std::string short_name(const std::string& encoder) {
  constexpr std::size_t pin_size = 41;
  const std::size_t pin = encoder.rfind('@');
  return pin != std::string::npos && pin + pin_size == encoder.size() ? encoder.substr(0, pin)
                                                                      : encoder;
}

bool has_network(const Column& column) {
  return !column.encoder.empty() && column.encoder != pixel_encoder;
}

Phrase installing(ColumnKind kind) {
  return phrase("use the command from pip install 'ulmus[{}]'",
                kind == ColumnKind::text ? "text" : "images");
}

Encoder named_encoder(ColumnKind kind, const std::string& name,
                      const std::string& fingerprint = "") {
  if (host() == nullptr)
    fail(phrase("the encoder {} needs Python's libraries", shown(name)), {installing(kind)});
  return host()->open_encoder(kind, name, fingerprint);
}

void warn_of_document_paths(Index j, Dataset& data) {
  const std::vector<std::string>& cells = data.features.columns[j].content->cells;
  std::error_code unknown;
  if (2 * std::ranges::count_if(cells, is_document_name) <= std::ssize(cells) ||
      !exists(base_folder(data.table.path) / cells[0], unknown)) {
    return;
  }
  warn(data.summary, column_place(data.features.columns, j),
       phrase("its cells are paths of documents, and only those names are read"),
       {phrase("give the documents' texts"), phrase("give their folder to the ulmus command")});
}

// Drops the markup and finds the boilerplate of column j, or does as the `fitted` column did.
void clean_texts(const Column* fitted, Index j, Dataset& data) {
  Column& column = data.features.columns[j];
  column.drops_markup = fitted == nullptr || fitted->drops_markup;
  Content content = *column.content;
  const std::span texts = std::span(content.cells).first(content.first_name());
  if (column.drops_markup) std::ranges::transform(texts, texts.begin(), without_markup);
  const Boilerplate boilerplate =
      fitted == nullptr ? find_boilerplate(texts, std::span(content.cells).subspan(texts.size()))
                        : Boilerplate{fitted->boilerplate};
  column.boilerplate = boilerplate.hashes;
  column.content = std::make_shared<const Content>(std::move(content));
  if (boilerplate.example.empty()) return;
  note(data.summary, "In {}, left out what recurs across many rows: {}, such as {}.",
       place_text(column_place(data.features.columns, j)),
       counted(std::ssize(boilerplate.hashes), "sentence"), shown(boilerplate.example));
}

// What the encoder is given.
std::vector<std::string> encoder_cells(const Column& column) {
  return without_boilerplate(column.content->cells, column.boilerplate);
}

// Empty if texts are to go without, or if images cannot be read at all.
std::optional<Encoder> default_encoder(const Column& column, const ReadOptions& options,
                                       Summary& summary) {
  const bool is_text = column.kind == ColumnKind::text;
  const bool wants_none = options.encoder == "none";
  if (is_text && wants_none) return std::nullopt;
  std::optional<DefaultEncoder> choice;
  if (host() != nullptr) choice = host()->default_encoder(column.kind, encoder_cells(column));
  if (!choice && is_text) {
    add_once({.code = MessageCode::note,
              .cause = phrase("Text is read as words and n-grams, and an encoder does better"),
              .advice = {installing(ColumnKind::text)}},
             summary);
  }
  if (!choice) return std::nullopt;
  if (wants_none) return named_encoder(column.kind, pixel_encoder);
  try {
    Encoder encoder = named_encoder(column.kind, choice->name);
    encoder.reason = choice->reason;
    return encoder;
  } catch (const Error& error) {
    Phrase cause = error.message().cause;
    cause.emplace_back(is_text
                           ? "; text is read as words and n-grams alone, which is less accurate"
                           : "; photos are compared by their pixels, which is far less accurate");
    add_once({MessageCode::warning,
              {},
              cause,
              {phrase("confirm this with {}", option("encoder", "none"))}},
             summary);
    return is_text ? std::nullopt : std::optional(named_encoder(column.kind, pixel_encoder));
  }
}

// The encoder that a model's column had, which the options may find under another name.
std::optional<Encoder> encoder_like(const Column& fitted, const std::optional<Encoder>& named,
                                    const ReadOptions& options) {
  // The labels may have chosen the n-grams of whole texts over the encoder.
  if (fitted.keeps_boilerplate && fitted.encoder.empty()) return std::nullopt;
  const bool is_named = named && named->kind == fitted.kind;
  const bool has_none = !has_network(fitted);
  if (has_none ? is_named : options.encoder == "none") {
    fail("the model was fitted with {}, so it cannot take {}",
         has_none ? "no encoder" : "the encoder " + shown(short_name(fitted.encoder)),
         option("encoder", printable(options.encoder)));
  }
  if (fitted.encoder.empty()) return std::nullopt;
  Encoder encoder =
      is_named ? *named : named_encoder(fitted.kind, fitted.encoder, fitted.fingerprint);
  if (encoder.fingerprint == fitted.fingerprint) return encoder;
  fail(phrase("the encoder {} is not the one that the model was fitted with, {}: their "
              "fingerprints differ",
              shown(short_name(encoder.name)), shown(short_name(fitted.encoder))),
       {phrase("name a copy of that one with {}", option("encoder")),
        phrase("fit the model again")});
}

void drop_unreadable(const Embeddings& embeddings, Index j, Dataset& data) {
  constexpr Index max_named = 10;
  const std::vector<std::string>& paths = data.features.columns[j].content->cells;
  if (embeddings.faults.size() == paths.size() && !paths.empty() && !data.table.continues) {
    fail("no image can be read; the first, {}: {}", printable(paths[0]),
         printable(embeddings.faults.at(0)));
  }
  Index n_named = 0;
  for (const auto& [cell, cause] : embeddings.faults) {
    if (++n_named > max_named) break;
    warn(data.summary, {.file = printable(paths[cell])},
         phrase("{}, so it {}", printable(cause),
                data.table.origin == Origin::frame ? "counts as missing" : "is not labelled"));
  }
  if (const Index more = std::ssize(embeddings.faults) - max_named; more > 0)
    warn(data.summary, {}, phrase("{} more cannot be read either", counted(more, "image")));
  auto& values = std::get<Matrix<double>>(data.features.values);
  for (Index row = 0; row < values.rows(); ++row) {
    if (std::isnan(values(row, j)) || !embeddings.faults.contains(std::lround(values(row, j))))
      continue;
    values(row, j) = not_a_number;
    if (!data.target.cells.empty()) data.target.cells[row].clear();
    data.table.unreadable_rows.insert(row);
  }
}

void embed(const Context& context, const Encoder& encoder, std::optional<double> white, Index j,
           Dataset& data) {
  Column& column = data.features.columns[j];
  Content content = *column.content;
  Embeddings embeddings = encoder.encode(context, encoder_cells(column), white, data.summary);
  if (!all_finite(embeddings.values.flat()))
    fail("the encoder {} gives values that are not finite", shown(encoder.name));
  drop_unreadable(embeddings, j, data);
  const Index n_read = std::ssize(content.cells) - std::ssize(embeddings.faults);
  if (encoder.name != pixel_encoder) {
    note(data.summary, "Encoded {} with {}{}, and took {} from the cache.",
         counted(n_read - embeddings.n_cached, column.kind == ColumnKind::text ? "text" : "image"),
         short_name(encoder.name), encoder.reason.empty() ? "" : ", " + encoder.reason,
         embeddings.n_cached);
  } else if (!encoder.reason.empty()) {
    add_once(
        {.code = MessageCode::note,
         .cause = phrase("Images are compared by their pixels, as {}", encoder.reason),
         .advice = {phrase("for photos, fit with {}", option("encoder", "facebook/dinov2-small"))}},
        data.summary);
  }
  content.embeddings = std::move(embeddings.values);
  content.encode = [encoder](const Context& later, std::span<const std::string> cells) {
    Summary unreported;
    return encoder.encode(later, cells, 0, unreported).values;
  };
  column.content = std::make_shared<const Content>(std::move(content));
  column.encoder = encoder.name;
  column.fingerprint = encoder.fingerprint;
  column.white = embeddings.white;
}

// Images that nobody asked for are only left out, as long as something else remains.
void do_without_images(const ReadOptions& options, Index j, Dataset& data) {
  std::vector<Column>& columns = data.features.columns;
  const Message lack{.cause = phrase("images need Python's libraries"),
                     .advice = {installing(ColumnKind::image)}};
  if (!options.image.empty() || std::ranges::count_if(columns, is_used) == 1) fail(lack);
  warn(data.summary, column_place(columns, j),
       phrase("it is left out, as images need Python's libraries"), lack.advice);
  columns[j] = {columns[j].name, ColumnKind::ignored};
}

// The encoder that the options name, which must suit some column.
std::optional<Encoder> chosen_encoder(const ReadRequest& request, Dataset& data) {
  const ReadOptions& options = request.options;
  const std::vector<Column>& columns = data.features.columns;
  if (options.encoder.empty() || options.encoder == "none") return std::nullopt;
  const auto first = std::ranges::find_if(columns, has_content);
  if (first == columns.end()) {
    fail(phrase("{} needs a column of free text or of images, and none is in use",
                option("encoder")),
         {phrase("name one with {} or {}", option("text"), option("image"))});
  }
  std::string fingerprint;
  if (request.layout) {
    const auto fitted = std::ranges::find_if(request.layout->columns, has_network);
    if (fitted != request.layout->columns.end()) fingerprint = fitted->fingerprint;
  }
  Encoder encoder = named_encoder(first->kind, options.encoder, fingerprint);
  if (std::ranges::count(columns, encoder.kind, &Column::kind) > 0) return encoder;
  fail("the encoder {} is for {}, and there are none", shown(encoder.name),
       encoder.kind == ColumnKind::text ? "texts" : "images");
}

}  // namespace

void embed_contents(const Context& context, const ReadRequest& request, Dataset& data) {
  const ReadOptions& options = request.options;
  const std::vector<Column>& columns = data.features.columns;
  // A model may have left out the column that its encoder was for.
  if (request.layout && std::ranges::none_of(columns, has_content)) return;
  const std::optional<Encoder> named = chosen_encoder(request, data);
  for (Index j = 0; j < std::ssize(columns); ++j) {
    const ColumnKind kind = columns[j].kind;
    if (!is_content(kind)) continue;
    const Column* fitted = nullptr;
    if (request.layout) {
      const std::vector<Index> places = match_columns(request.layout->columns, names_of(columns));
      fitted = &request.layout->columns[std::ranges::find(places, j) - places.begin()];
    }
    if (kind == ColumnKind::text) {
      warn_of_document_paths(j, data);
      clean_texts(fitted, j, data);
    }
    std::optional<Encoder> encoder;
    std::optional<double> white;
    if (fitted != nullptr) {
      encoder = encoder_like(*fitted, named, options);
      white = fitted->white;
    } else if (named && named->kind == kind) {
      encoder = named;
    } else {
      encoder = default_encoder(columns[j], options, data.summary);
      if (!encoder && kind == ColumnKind::image) do_without_images(options, j, data);
    }
    if (encoder) embed(context, *encoder, white, j, data);
  }
}

}  // namespace ulmus

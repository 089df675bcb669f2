#include "schema/embeddings.hpp"

#include <algorithm>
#include <memory>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"
#include "schema/columns/boilerplate.hpp"
#include "schema/columns/columns.hpp"
#include "schema/encoder_choice.hpp"
#include "schema/texts.hpp"
#include "schema/unreadable_files.hpp"

namespace ulmus {
namespace {

void embed(const Context& context, const Encoder& encoder, std::span<const std::string> cells,
           std::optional<double> white, Index j, Dataset& data) {
  if (encoder.name != pixel_encoder) require_encoder_memory(context);
  Column& column = data.features.columns[j];
  Content content = *column.content;
  Embeddings embeddings = encoder.encode(context, cells, white, data.summary);
  if (!all_finite(embeddings.values.flat()))
    fail("the encoder {} gives values that are not finite", shown(encoder.name));
  std::map<Index, Message> faults;
  for (const auto& [cell, cause] : embeddings.faults)
    faults[cell].cause = phrase("{}", printable(cause));
  drop_unreadable(faults, j, data);
  const Index n_read = std::ssize(content.cells) - std::ssize(embeddings.faults);
  if (encoder.name != pixel_encoder) {
    note(data.summary, "Encoded {} with {}{}, and took {} from the cache.",
         counted(n_read - embeddings.n_cached, column.kind == ColumnKind::text ? "text" : "image"),
         encoder.short_name, encoder.reason.empty() ? "" : ", " + encoder.reason,
         embeddings.n_cached);
  } else if (!encoder.reason.empty()) {
    add_once(
        {.code = MessageCode::note,
         .cause = phrase("Images are compared by their pixels, as {}", encoder.reason),
         .advice = {phrase("for photos, fit with {}", option("encoder", "facebook/dinov2-small"))}},
        data.summary);
  }
  content.embeddings = std::move(embeddings.values);
  content.encode = [encoder](const Context& later, std::span<const std::string> more) {
    Summary unreported;
    return encoder.encode(later, more, 0, unreported).values;
  };
  content.keep_encoder_loaded = encoder.keep_loaded;
  column.content = std::make_shared<const Content>(std::move(content));
  column.encoder = encoder.name;
  column.fingerprint = encoder.fingerprint;
  column.white = embeddings.white;
}

}  // namespace

void embed_contents(const Context& context, const ReadRequest& request, Dataset& data) {
  const ReadOptions& options = request.options;
  const std::vector<Column>& columns = data.features.columns;
  // A model may have left out the column that its encoder was for.
  if (request.layout && std::ranges::none_of(columns, has_content)) return;
  const std::optional<Encoder> named = chosen_encoder(request, columns);
  for (Index j = 0; j < std::ssize(columns); ++j) {
    const ColumnKind kind = columns[j].kind;
    if (!is_content(kind)) continue;
    const Column* fitted = nullptr;
    if (request.layout) {
      const std::vector<Index> places = match_columns(request.layout->columns, names_of(columns));
      fitted = &request.layout->columns[std::ranges::find(places, j) - places.begin()];
    }
    if (kind == ColumnKind::text) prepare_texts(context, options, fitted, j, data);
    if (!is_used(columns[j])) continue;
    const std::vector<std::string> cells =
        without_boilerplate(columns[j].content->cells, columns[j].boilerplate);
    std::optional<Encoder> encoder;
    std::optional<double> white;
    if (fitted != nullptr) {
      encoder = encoder_like(*fitted, named, options);
      white = fitted->white;
    } else if (named && named->kind == kind) {
      encoder = named;
    } else {
      encoder = default_encoder(kind, cells, options, data.summary);
      if (!encoder && kind == ColumnKind::image) {
        do_without(
            {.cause = phrase("images need Python's libraries"), .advice = {installing(kind)}},
            !options.image.empty(), j, data);
      }
    }
    if (encoder) embed(context, *encoder, cells, white, j, data);
  }
}

}  // namespace ulmus

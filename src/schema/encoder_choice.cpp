#include "schema/encoder_choice.hpp"

#include <algorithm>

#include "core/content.hpp"
#include "core/execution.hpp"
#include "core/messages.hpp"
#include "core/text.hpp"

namespace ulmus {
namespace {

Encoder named_encoder(ColumnKind kind, const std::string& name,
                      const std::string& fingerprint = "") {
  if (host() == nullptr)
    fail(phrase("the encoder {} needs Python's libraries", shown(name)), {installing(kind)});
  return host()->open_encoder(kind, name, fingerprint);
}

}  // namespace

bool has_network(const Column& column) {
  return !column.encoder.empty() && column.encoder != pixel_encoder;
}

void require_encoder_memory(const Context& context) {
  require_memory(context, encoder_bytes, "the encoder alone",
                 {phrase("allow {}", option("max_memory", "1GB"))});
}

Phrase installing(ColumnKind kind) {
  return installing(kind == ColumnKind::text ? "text" : "images");
}

std::optional<Encoder> chosen_encoder(const ReadRequest& request,
                                      const std::vector<Column>& columns) {
  const ReadOptions& options = request.options;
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

std::optional<Encoder> default_encoder(ColumnKind kind, std::span<const std::string> cells,
                                       const ReadOptions& options, Summary& summary) {
  const bool is_text = kind == ColumnKind::text;
  const bool wants_none = options.encoder == "none";
  if (is_text && wants_none) return std::nullopt;
  std::optional<DefaultEncoder> choice;
  if (host() != nullptr)
    choice = host()->default_encoder(kind, wants_none ? std::span<const std::string>() : cells);
  if (!choice && is_text) {
    add_once({.code = MessageCode::note,
              .cause = phrase("Text is read as words and n-grams, and an encoder does better"),
              .advice = {installing(ColumnKind::text)}},
             summary);
  }
  if (!choice) return std::nullopt;
  if (wants_none) return named_encoder(kind, pixel_encoder);
  try {
    Encoder encoder = named_encoder(kind, choice->name);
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
    return is_text ? std::nullopt : std::optional(named_encoder(kind, pixel_encoder));
  }
}

std::optional<Encoder> encoder_like(const Column& fitted, const std::optional<Encoder>& named,
                                    const ReadOptions& options) {
  // The labels may have chosen the n-grams of whole texts over the encoder.
  if (fitted.keeps_boilerplate && fitted.encoder.empty()) return std::nullopt;
  const bool is_named = named && named->kind == fitted.kind;
  const bool has_none = !has_network(fitted);
  if (has_none ? is_named : options.encoder == "none") {
    fail("the model was fitted with {}, so it cannot take {}",
         has_none ? "no encoder" : "the encoder " + printable(fitted.encoder),
         option("encoder", printable(options.encoder)));
  }
  if (fitted.encoder.empty()) return std::nullopt;
  Encoder encoder =
      is_named ? *named : named_encoder(fitted.kind, fitted.encoder, fitted.fingerprint);
  if (encoder.fingerprint == fitted.fingerprint) return encoder;
  fail(phrase("the encoder {} is not the one that the model was fitted with, {}: their "
              "fingerprints differ",
              shown(encoder.short_name), printable(fitted.encoder)),
       {phrase("name a copy of that one with {}", option("encoder")),
        phrase("fit the model again")});
}

}  // namespace ulmus

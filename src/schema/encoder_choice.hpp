// Which encoder a column of texts or images gets.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "io/host.hpp"
#include "schema/dataset.hpp"

namespace ulmus {

// What the host calls the encoder that compares images by their pixels.
inline constexpr const char* pixel_encoder = "pixels";

// Whether a column was embedded by an encoder with weights.
bool has_network(const Column& column);

// What an encoder with weights takes, with Python and its runtime.
inline constexpr double encoder_bytes = 500e6;
void require_encoder_memory(const Context& context);

// The advice for a command that has no encoders of this kind.
Phrase installing(ColumnKind kind);

// The encoder that the options name, if any, which must suit some of the columns.
std::optional<Encoder> chosen_encoder(const ReadRequest& request,
                                      const std::vector<Column>& columns);

// The one that suits these cells. Empty if texts are to go without, or if images cannot be read at
// all.
std::optional<Encoder> default_encoder(ColumnKind kind, std::span<const std::string> cells,
                                       const ReadOptions& options, Summary& summary);

// The encoder that a model's column had, which the options may find under another name.
std::optional<Encoder> encoder_like(const Column& fitted, const std::optional<Encoder>& named,
                                    const ReadOptions& options);

}  // namespace ulmus
